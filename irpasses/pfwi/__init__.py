"""Item regions: guards, barriers and their check."""
