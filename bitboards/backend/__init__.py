"""What lies behind `jit`: from Numba's output to machine code that Python can call."""
