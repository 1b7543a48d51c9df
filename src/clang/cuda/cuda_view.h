// HIP programs use NVIDIA's Thrust, CUB and libcu++, which need CUDA's macros and names. The program itself
// must not see those. So the macros that are defined between two pragmas exist only while a header of these
// libraries is being read.
#ifndef HEDDLE_CLANG_CUDA_CUDA_VIEW_H
#define HEDDLE_CLANG_CUDA_CUDA_VIEW_H

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

namespace heddle
{

using namespace clang;

class cuda_view : public PPCallbacks
{
    Preprocessor *preprocessor;
    // Each macro, and the definition that is not in force, or null.
    std::vector<std::pair<IdentifierInfo *, MacroInfo *>> others;
    llvm::DenseSet<const FileEntry *> library_files;
    bool is_collecting = true, is_shown = true;

    [[nodiscard]] bool is_in_library(SourceLocation place) const
    {
        const SourceManager &sources = preprocessor->getSourceManager();
        return library_files.contains(
            sources.getFileEntryForID(sources.getFileID(sources.getExpansionLoc(place))));
    }

    void exchange(SourceLocation place)
    {
        for (auto &[name, other] : others) {
            MacroInfo *current = preprocessor->getMacroInfo(name);
            if (other)
                preprocessor->appendDefMacroDirective(name, other, place);
            else if (current)
                preprocessor->appendMacroDirective(name, preprocessor->AllocateUndefMacroDirective(place));
            other = current;
        }
        is_shown = !is_shown;
    }

  public:
    explicit cuda_view(Preprocessor &watched) : preprocessor(&watched) {}

    void finish(SourceLocation place)
    {
        is_collecting = false;
        exchange(place);
    }

    void MacroDefined(const Token &name, const MacroDirective *) override
    {
        if (is_collecting)
            others.emplace_back(name.getIdentifierInfo(), nullptr);
    }

    void InclusionDirective(SourceLocation place, const Token &, StringRef name, bool is_angled,
                            CharSourceRange, OptionalFileEntryRef file, StringRef, StringRef,
                            const clang::Module *, bool, SrcMgr::CharacteristicKind) override
    {
        const StringRef folder = name.split('/').first;
        const bool is_named =
            folder == "thrust" || folder == "cub" || (is_angled && (folder == "cuda" || folder == "nv"));
        if (file && (is_named || (!is_angled && is_in_library(place))) &&
            !file->getName().contains("/heddle/hip/include/"))
            library_files.insert(&file->getFileEntry());
    }

    void FileChanged(SourceLocation place, FileChangeReason, SrcMgr::CharacteristicKind, FileID) override
    {
        if (!is_collecting && is_in_library(place) != is_shown)
            exchange(place);
    }
};

// A pragma works also where clang only preprocesses, and so runs no plugin's action.
class cuda_view_pragma : public PragmaHandler
{
    cuda_view *view = nullptr;

  public:
    cuda_view_pragma() : PragmaHandler("heddle_cuda_view") {}

    void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &) override
    {
        if (view) {
            view->finish(introducer.Loc);
            view = nullptr;
            return;
        }
        auto made = std::make_unique<cuda_view>(preprocessor);
        view = made.get();
        preprocessor.addPPCallbacks(std::move(made));
    }
};

} // namespace heddle

#endif
