"""numba pipelines for kernels, and for functions that only kernels call.

numba optimises every function and makes machine code for it, so a kernel's inmost code is made again at each level
of its calls. Leaving that to the kernel itself halves the time to compile, and changes no result.
"""

from graphlib import TopologicalSorter
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _WithoutAddresses:
    """A code generator for code that is never loaded, and so has nowhere to keep its Python environment."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def set_env(self, *_: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)


class _UnloadedLibrary(JITCodeLibrary):  # type: ignore[misc]
    @property
    def codegen(self) -> Any:
        return _WithoutAddresses(self._codegen)

    def finalize(self) -> None:
        """numba would now copy in every callee, and so again at each level of calls."""
        self._finalized = True

    def _own_module(self) -> Any:
        return super()._get_module_for_linking()

    def _get_module_for_linking(self) -> Any:
        """With all its callees. A function is only linked in once something calls it, so callers come first."""
        callees: dict[Any, Any] = {}
        due = [self]
        while due:
            if (library := due.pop()) not in callees:
                callees[library] = library._linking_libraries if isinstance(library, _UnloadedLibrary) else []
                due += callees[library]
        module = self._own_module().clone()
        for library in list(TopologicalSorter(callees).static_order())[-2::-1]:
            own = library._own_module() if isinstance(library, _UnloadedLibrary) else library._get_module_for_linking()
            module.link_in(own, preserve=True)
        return module

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _UninlinedLibrary(_UnloadedLibrary):
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.discard("alwaysinline")
                function.attributes.add("noinline")
        super().add_ir_module(module)


class _WholeProgramLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """Once LLVM knows that it sees every call of a function, it drops the parts of the world that are not used."""
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._optimize_final_module()


class WholeProgram(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        if library is None:
            library = _WholeProgramLibrary(target.codegen(), "kernel")
            library.enable_object_caching()
        super().__init__(typing, target, library, *rest)


class InlineOnly(Compiler):  # type: ignore[misc]
    library_type = _UnloadedLibrary

    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, library or self.library_type(target.codegen(), "inlined"), *rest)


class NeverInlined(InlineOnly):
    """It too gets its machine code only as part of a kernel."""

    library_type = _UninlinedLibrary
