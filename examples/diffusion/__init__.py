"""The tactile-aware diffusion policy of Zhou et al., trained on Minari datasets."""
