"""`compile=True`: a step's terms as machine code, through torch's Inductor.

The env itself stays on NumPy. A twin of its binding runs the same terms on torch tensors, where
they can be traced, and the compiled code then works on the memory of the env's own arrays.
"""

from locomanip.core.compiling.compiler import Compiler

__all__ = ["Compiler"]
