// Faults of LLVM 22 that come after it has chosen machine instructions, which only its C++ interface reaches.
// Instructions go by name, as the numbers of x86's are not in the installed headers.
#include "compiler/cpu/machine_repairs.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>

namespace
{

using Visitor = void(llvm::MachineInstr &instruction, llvm::StringRef name, const llvm::MCInstrInfo &all);

const llvm::MCInstrDesc &instruction_named(const llvm::MCInstrInfo &all, llvm::StringRef name)
{
    // There are tens of thousands to search.
    static llvm::StringMap<unsigned> found;
    unsigned &opcode = found[name];
    while (all.getName(opcode) != name)
        if (++opcode == all.getNumOpcodes())
            llvm::report_fatal_error("it has no instruction " + name);
    return all.get(opcode);
}

// LLVM clears a mask's upper lanes with kmovb, kmovw or kmovd, but its register allocator takes those for
// plain copies, and spills the source in place of the result. So each becomes an `or` of the mask with
// itself.
void keep_zeros_of_mask(llvm::MachineInstr &instruction, llvm::StringRef name, const llvm::MCInstrInfo &all)
{
    if (name != "KMOVBkk" && name != "KMOVWkk" && name != "KMOVDkk")
        return;
    const llvm::MachineOperand source = instruction.getOperand(1);
    instruction.setDesc(instruction_named(all, name.str().replace(0, 4, "KOR")));
    instruction.addOperand(source);
}

// If a mask of sign bits is first read by a kmov, LLVM may drop it although it is read again
// (https://github.com/llvm/llvm-project/pull/198220). So it is first read by something that takes no code.
void keep_mask_of_signs(llvm::MachineInstr &instruction, llvm::StringRef name, const llvm::MCInstrInfo &all)
{
    if (name.starts_with("VPMOV") && name.contains("2MZ"))
        llvm::BuildMI(*instruction.getParent(), std::next(instruction.getIterator()),
                      instruction.getDebugLoc(), all.get(llvm::TargetOpcode::FAKE_USE))
            .addReg(instruction.getOperand(0).getReg());
}

// misfused_pairs.c cannot foresee every way in which the back end comes by a choice of bits. LLVM mixes up
// these two tables, but a release that does not would make the same two, so they cannot be swapped back.
void refuse_doubtful_table(llvm::MachineInstr &instruction, llvm::StringRef name, const llvm::MCInstrInfo &)
{
    constexpr uint8_t SECOND_CHOOSES = 0xb8, THIRD_CHOOSES = 0xe4;
    if (!name.starts_with("VPTERNLOG") || !name.ends_with("ik") || !instruction.mayLoad())
        return;
    const auto table =
        static_cast<uint8_t>(instruction.getOperand(instruction.getNumExplicitOperands() - 1).getImm());
    if (table == SECOND_CHOOSES || table == THIRD_CHOOSES)
        llvm::report_fatal_error("it would get a masked vpternlog wrong, which HEDDLE_ISA=avx2 avoids");
}

template <Visitor visit> class VisitInstructions : public llvm::MachineFunctionPass
{
  public:
    VisitInstructions() : MachineFunctionPass(identity) {}

  protected:
    void getAnalysisUsage(llvm::AnalysisUsage &usage) const override
    {
        usage.setPreservesCFG();
        MachineFunctionPass::getAnalysisUsage(usage);
    }

    bool runOnMachineFunction(llvm::MachineFunction &function) override
    {
        const llvm::MCInstrInfo &all = *function.getTarget().getMCInstrInfo();
        for (llvm::MachineBasicBlock &block : function)
            for (llvm::MachineInstr &instruction : block)
                visit(instruction, all.getName(instruction.getOpcode()), all);
        return true;
    }

  private:
    static inline char identity;
};

} // namespace

void add_machine_repairs(machine_repairs wanted)
{
    static const llvm::RegisterTargetPassConfigCallback registration(
        [wanted](llvm::TargetMachine &, llvm::PassManagerBase &, llvm::TargetPassConfig *passes) {
            if (wanted.refuses_doubtful_tables)
                passes->insertPass(&llvm::FinalizeISelID, new VisitInstructions<refuse_doubtful_table>);
            // This is after the last pass that makes such instructions, and before registers are allocated.
            if (wanted.keeps_zeros_of_masks)
                passes->insertPass(&llvm::ProcessImplicitDefsID, new VisitInstructions<keep_zeros_of_mask>);
            if (wanted.keeps_masks_of_signs)
                passes->insertPass(&llvm::ProcessImplicitDefsID, new VisitInstructions<keep_mask_of_signs>);
        });
}
