"""The tables that name every choice, and the chain of steps that takes a file through them.

A row names its function as "module:function", which `pkgutil.resolve_name` imports once it is needed. So the command
line can list its choices without NumPy.
"""
