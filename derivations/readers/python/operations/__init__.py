"""The operations of array libraries on tensors. `table.py` names them all."""
