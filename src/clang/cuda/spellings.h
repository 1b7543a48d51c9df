// Spellings that nvcc takes and clang does not: `<< <` for `<<<`, as some editors format it, a macro that
// stands for `#pragma unroll`, and `%laneid` for `%%laneid` in inline PTX.
#ifndef HEDDLE_CLANG_CUDA_SPELLINGS_H
#define HEDDLE_CLANG_CUDA_SPELLINGS_H

#include <clang/Lex/Lexer.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Regex.h>

namespace heddle
{

using namespace clang;

// Moves the spaces among three angle brackets behind them, so that all else stays where it is.
inline bool close_up(std::string &text, size_t start, char bracket)
{
    size_t end = start;
    for (int count = 0; count < 3; count++, end++) {
        end = text.find_first_not_of(" \t\r\n", end);
        if (end == std::string::npos || text[end] != bracket)
            return false;
    }
    const size_t next = text.find_first_not_of(" \t\r\n\\", end);
    if (bracket == '>' && (next == std::string::npos || text[next] != '('))
        return false;
    std::string spaces = text.substr(start, end - start);
    std::erase(spaces, bracket);
    text.replace(start, end - start, std::string(3, bracket) + spaces);
    return true;
}

// The original ends with a zero, as the lexer needs.
inline std::string close_up_launches(StringRef original, const LangOptions &language)
{
    std::string text = original.str();
    if (!original.contains("<< <") && !original.contains("< <<") && !original.contains("< < <"))
        return text;
    Lexer lexer(SourceLocation(), language, original.begin(), original.begin(), original.end());
    bool is_in_launch = false, follows_operator = false;
    for (Token token; !lexer.LexFromRawLexer(token);) {
        const size_t start = lexer.getBufferLocation() - original.begin() - token.getLength();
        if (!is_in_launch && !follows_operator && token.isOneOf(tok::less, tok::lessless))
            is_in_launch = close_up(text, start, '<');
        else if (is_in_launch && token.isOneOf(tok::greater, tok::greatergreater, tok::greatergreatergreater))
            is_in_launch = !close_up(text, start, '>');
        follows_operator = token.is(tok::raw_identifier) && token.getRawIdentifier() == "operator";
    }
    return text;
}

// nvcc compiles the preprocessor's output, in which such a macro has become a directive.
inline void turn_pragmas_into_operators(std::string &text)
{
    static const llvm::Regex macro(
        "^([ \t]*#[ \t]*define[ \t]+[A-Za-z0-9_]+[ \t]+)#[ \t]*pragma[ \t]+([^/\"\\\r]*)(/[/*].*|\r)?$");
    for (size_t at = 0; (at = text.find("pragma", at)) != std::string::npos; at++) {
        const size_t start = text.rfind('\n', at) + 1;
        const StringRef line = StringRef(text).substr(start).split('\n').first;
        if (line.contains("define") && macro.match(line))
            text.replace(start, line.size(), macro.sub(R"(\1_Pragma("\2")\3)", line));
    }
}

inline void respell(SourceManager &sources, const LangOptions &language, FileEntryRef file)
{
    const std::optional<llvm::MemoryBufferRef> buffer = sources.getMemoryBufferForFileOrNone(file);
    if (!buffer || sources.isFileOverridden(file))
        return;
    std::string text = close_up_launches(buffer->getBuffer(), language);
    turn_pragmas_into_operators(text);
    if (text != buffer->getBuffer())
        sources.overrideFileContents(file, llvm::MemoryBuffer::getMemBufferCopy(text, file.getName()));
}

class include_watcher : public PPCallbacks
{
    Preprocessor *preprocessor;
    llvm::DenseSet<const FileEntry *> seen;

  public:
    explicit include_watcher(Preprocessor &watched) : preprocessor(&watched) {}

    void InclusionDirective(SourceLocation, const Token &, StringRef, bool, CharSourceRange,
                            OptionalFileEntryRef file, StringRef, StringRef, const clang::Module *, bool,
                            SrcMgr::CharacteristicKind kind) override
    {
        if (file && kind == SrcMgr::C_User && seen.insert(&file->getFileEntry()).second)
            respell(preprocessor->getSourceManager(), preprocessor->getLangOpts(), *file);
    }
};

// No x86 assembly has these names, so it does not matter which side the statement is for.
inline void escape_registers(Preprocessor &preprocessor, Token &literal)
{
    static const llvm::Regex unescaped(
        "([^%])%(n?tid|laneid|n?warpid|n?ctaid|n?smid|gridid|lanemask_|clock|globaltimer|"
        "total_smem_size|dynamic_smem_size)");
    std::string text = preprocessor.getSpelling(literal);
    const size_t length = text.size();
    while (unescaped.match(text))
        text = unescaped.sub("\\1%%\\2", text);
    if (text.size() > length) {
        literal.clearFlag(Token::NeedsCleaning);
        preprocessor.CreateString(text, literal, literal.getLocation(), literal.getLocation());
    }
}

} // namespace heddle

#endif
