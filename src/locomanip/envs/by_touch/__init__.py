"""The Go2's six tasks of manipulation by touch (arXiv 2604.27224), and what they share."""
