"""Each module measures some rows of the table in docs/speed.md, in `measure(rig)`."""
