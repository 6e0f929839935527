// The compiler proper, as `clang -cc1` runs it, with every target.

#include "clang/Frontend/CompilerInstance.h"
#include "clang/FrontendTool/Utils.h"
#include "llvm/Support/TargetSelect.h"

int main(int argc, const char **argv) {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  clang::CompilerInstance clang;
  clang.createDiagnostics();
  if (!clang::CompilerInvocation::CreateFromArgs(clang.getInvocation(), {argv + 1, argv + argc},
                                                 clang.getDiagnostics()))
    return 2;
  return !clang::ExecuteCompilerInvocation(&clang);
}
