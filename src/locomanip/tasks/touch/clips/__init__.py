"""The demonstrations that `Go2TactileTrack-v0` tracks: playing them, and recording them anew."""
