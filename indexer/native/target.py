"""The system and processor that code is compiled for."""

import functools
import sys
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding as llvm


class Target(NamedTuple):
    """All that compiled code depends on besides its source. PairwiseSVMs that share a home folder may differ in it."""

    triple: str  # the architecture and the operating system, as LLVM names them
    processor: str
    features: str
    llvmlite: str

    def machine(self) -> Any:
        """LLVM's code generator for this target."""
        target = llvm.Target.from_triple(self.triple)
        reloc = "static" if target.name.startswith("x86") else "default"
        return target.create_target_machine(
            self.processor, self.features, opt=3, reloc=reloc, codemodel="jitdefault", jit=True
        )


@functools.cache
def host() -> Target:
    """The target that this process runs on."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = llvm.get_host_cpu_features().flatten()
    return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), features, llvmlite.__version__)


@functools.cache
def announce_compiling() -> None:
    """Tell the user, once, why the command pauses."""
    print("Compiling for this processor. This takes a few seconds, once.", file=sys.stderr)
