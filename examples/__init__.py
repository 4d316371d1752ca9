"""Programs that use locomanip as a researcher would. Run them from the repository root."""
