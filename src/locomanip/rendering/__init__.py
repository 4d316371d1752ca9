"""Frames, windows and cameras, and what terms add to them. OpenGL loads with the first frame."""
