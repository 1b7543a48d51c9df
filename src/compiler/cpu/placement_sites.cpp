#include "compiler/cpu/placement_sites.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ELFObjectFile.h>

#include "abi/placement.h"

using namespace llvm;

namespace
{

struct site_list {
    StringRef object;
    std::vector<heddle_placement_site> sites;
    std::string texts;
};

// `at` is a part of the object.
void add(site_list &list, heddle_site_kind kind, StringRef at, uint64_t value, uint64_t earlier = 0)
{
    list.sites.push_back({kind, static_cast<uint32_t>(at.begin() - list.object.begin()),
                          static_cast<uint32_t>(at.size()), static_cast<uint32_t>(value),
                          static_cast<uint32_t>(earlier)});
}

bool is_placeholder(uint64_t line)
{
    return line >= HEDDLE_FIRST_LINE_PLACEHOLDER;
}

bool has_long_number(StringRef text)
{
    int digits = 0;
    return any_of(text, [&](char letter) {
        digits = isDigit(letter) ? digits + 1 : 0;
        return digits == HEDDLE_LINE_PLACEHOLDER_DIGITS;
    });
}

// In a table of symbols, only the names that come from a target region's have a line.
void find_in_strings(site_list &list, StringRef table, StringRef prefix)
{
    for (StringRef text : split(table, '\0')) {
        const StringRef whole(text.begin(), text.size() + 1);
        if (unsigned folder = 0;
            text.consume_front(HEDDLE_FOLDER_PLACEHOLDER) && !text.consumeInteger(10, folder)) {
            add(list, HEDDLE_SITE_OF_FOLDER, whole, folder);
        } else if (text.starts_with(prefix) && has_long_number(text)) {
            add(list, HEDDLE_SITE_OF_TEXT, whole, list.texts.size());
            list.texts += whole;
        }
    }
}

// LLVM's own reader of line programs does not tell where their instructions are (DWARF 5, section 6.2.5).
// Lines that are as far apart as placeholders are reached only by DW_LNS_advance_line.
void find_in_line_program(site_list &list, StringRef program, const DWARFDebugLine::Prologue &prologue)
{
    const DataExtractor reader(program, true, sizeof(uint64_t));
    uint64_t line = 1;
    for (uint64_t at = 0; at < program.size();) {
        const uint8_t opcode = reader.getU8(&at);
        if (opcode >= prologue.OpcodeBase) {
            line += prologue.LineBase + (opcode - prologue.OpcodeBase) % prologue.LineRange;
        } else if (opcode == dwarf::DW_LNS_extended_op) {
            const uint64_t bytes = reader.getULEB128(&at);
            line = program[at] == dwarf::DW_LNE_end_sequence ? 1 : line;
            at += bytes;
        } else if (opcode == dwarf::DW_LNS_advance_line) {
            const uint64_t begin = at, earlier = line;
            line += reader.getSLEB128(&at);
            if (is_placeholder(earlier) || is_placeholder(line))
                add(list, HEDDLE_SITE_OF_STEP, program.slice(begin, at), line, earlier);
        } else if (opcode == dwarf::DW_LNS_fixed_advance_pc) {
            at += sizeof(uint16_t);
        } else {
            for (int i = 0; i < prologue.StandardOpcodeLengths[opcode - 1]; i++)
                reader.getULEB128(&at);
        }
    }
}

void find_in_unit(site_list &list, DWARFContext &context, DWARFUnit &unit)
{
    for (const DWARFDebugInfoEntry &entry :
         make_filter_range(unit.dies(), [](const DWARFDebugInfoEntry &each) {
             return each.getAbbreviationDeclarationPtr();
         }))
        for (const DWARFAttribute &attribute : DWARFDie(&unit, &entry).attributes()) {
            const bool is_line =
                attribute.Attr == dwarf::DW_AT_call_line || attribute.Attr == dwarf::DW_AT_decl_line;
            if (is_line && is_placeholder(attribute.Value.getRawUValue()))
                add(list, HEDDLE_SITE_OF_LINE,
                    unit.getInfoSection().Data.substr(attribute.Offset, attribute.ByteSize),
                    attribute.Value.getRawUValue());
        }
    const DWARFDebugLine::LineTable *table = context.getLineTableForUnit(&unit);
    const std::optional<uint64_t> start =
        dwarf::toSectionOffset(unit.getUnitDIE().find(dwarf::DW_AT_stmt_list));
    if (!table || !start)
        return;
    const DWARFDebugLine::Prologue &prologue = table->Prologue;
    find_in_line_program(
        list,
        context.getDWARFObj().getLineSection().Data.slice(
            *start + prologue.getLength(), *start + prologue.sizeofTotalLength() + prologue.TotalLength),
        prologue);
}

void find_hash(site_list &list, const object::ObjectFile &file)
{
    for (const object::SymbolRef &symbol : file.symbols()) {
        if (cantFail(symbol.getName()) != HEDDLE_PLACEMENT_SYMBOL)
            continue;
        const object::SectionRef section = *cantFail(symbol.getSection());
        add(list, HEDDLE_SITE_OF_HASH,
            cantFail(section.getContents())
                .substr(cantFail(symbol.getAddress()) - section.getAddress(), sizeof(uint64_t)),
            0);
    }
}

} // namespace

bool write_placement_sites(const void *object, size_t bytes, FILE *stream)
{
    site_list list = {StringRef(static_cast<const char *>(object), bytes), {}, {}};
    const auto file = cantFail(object::ObjectFile::createELFObjectFile(MemoryBufferRef(list.object, "")));
    for (const object::SectionRef &section : file->sections()) {
        const StringRef name = cantFail(section.getName());
        if (name == HEDDLE_PLACES_SECTION)
            find_in_strings(list, cantFail(section.getContents()), "");
        else if (name == ".strtab" || name == ".debug_str" || name == ".debug_line_str")
            find_in_strings(list, cantFail(section.getContents()), "__omp_offloading_");
    }
    const std::unique_ptr<DWARFContext> context = DWARFContext::create(*file);
    for (const std::unique_ptr<DWARFUnit> &unit : context->compile_units())
        find_in_unit(list, *context, *unit);
    if (list.sites.empty())
        return true;
    find_hash(list, *file);
    const heddle_placement_footer footer = {list.sites.size(), list.texts.size(), 0, HEDDLE_PLACEMENT_MAGIC};
    return fwrite(list.sites.data(), sizeof(heddle_placement_site), footer.site_count, stream) ==
               footer.site_count &&
           fwrite(list.texts.data(), 1, footer.text_bytes, stream) == footer.text_bytes &&
           fwrite(&footer, sizeof footer, 1, stream) == 1;
}
