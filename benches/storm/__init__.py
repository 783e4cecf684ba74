"""The parts of the fault run, `benches/faults.py`."""
