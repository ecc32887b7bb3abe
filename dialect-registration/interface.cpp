// The omp dialect's translation interface. It hands every op and attribute to
// translation/, which sends back to upstream those that are not Ferry's.
#include "dialect-registration/registration.h"
#include "dialect-registration/shim/state.h"
#include "translation/translation.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Target/LLVMIR/Dialect/OpenMP/OpenMPToLLVMIRTranslation.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"
#include "llvm/Support/SaveAndRestore.h"

#include <mutex>

using namespace mlir;
using LLVM::ModuleTranslation;

namespace {

// Ferry's state for one module. It lies at the bottom of the translation's
// stack and is never popped, so it dies with the translation.
struct Frame : StateStackFrameBase<Frame> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Frame)

  Frame(ModuleTranslation &translation,
        const LLVMTranslationDialectInterface &upstream)
      : shim(translation, upstream) {}
  ~Frame() override { ferry_translation_destroy(state); }

  FerryShim shim;
  Translation *state = nullptr; // null if the module was refused
};

class Interface : public LLVMTranslationDialectInterface {
public:
  Interface(Dialect *dialect, bool (*prepare)(MlirOperation))
      : LLVMTranslationDialectInterface(dialect), prepare(prepare) {}

  LogicalResult convertOperation(Operation *op, llvm::IRBuilderBase &builder,
                                 ModuleTranslation &translation) const final {
    Frame &frame = frameFor(op, translation);
    llvm::SaveAndRestore guest(frame.shim.guest, &builder);
    ferry::carryOver(builder, frame.shim.own);
    llvm::IRBuilderBase &shared = translation.getOpenMPBuilder()->Builder;
    llvm::DebugLoc outside = shared.getCurrentDebugLocation();
    if (!frame.state || !ferry_translation_convert(frame.state, wrap(op)))
      return abandon(translation);
    ferry::carryOver(frame.shim.own, builder);
    // An enclosing taskgroup ends at whatever location this builder last had.
    if (isa<omp::TargetOp>(op))
      shared.SetCurrentDebugLocation(outside);
    return success();
  }

  LogicalResult amendOperation(Operation *op,
                               ArrayRef<llvm::Instruction *> instructions,
                               NamedAttribute attribute,
                               ModuleTranslation &translation) const final {
    Frame &frame = frameFor(op, translation);
    bool forward = true;
    if (!frame.state ||
        !ferry_translation_amend(frame.state, wrap(op),
                                 wrap(attribute.getName().strref()), &forward))
      return abandon(translation);
    if (!forward)
      return success();
    return upstream().amendOperation(op, instructions, attribute, translation);
  }

  LogicalResult
  convertParameterAttr(LLVM::LLVMFuncOp function, int index,
                       NamedAttribute attribute,
                       ModuleTranslation &translation) const final {
    return upstream().convertParameterAttr(function, index, attribute,
                                           translation);
  }

private:
  // A failed translation still outlines the regions that it has queued, and
  // would crash on the half-built ones.
  static LogicalResult abandon(ModuleTranslation &translation) {
    translation.getOpenMPBuilder()->OutlineInfos.clear();
    translation.getOpenMPBuilder()->ConstantAllocaRaiseCandidates.clear();
    return failure();
  }

  Frame &frameFor(Operation *op, ModuleTranslation &translation) const {
    Frame *found = nullptr;
    auto find = [&](Frame &frame) {
      found = &frame;
      return WalkResult::interrupt();
    };
    translation.stackWalk<Frame>(find);
    if (found)
      return *found;
    translation.stackPush<Frame>(translation, upstream());
    translation.stackWalk<Frame>(find);
    MlirOperation module = wrap(SymbolTable::getNearestSymbolTable(op));
    if (prepare(module))
      found->state = ferry_translation_create(&found->shim, module);
    return *found;
  }

  // Upstream's interface is a private class, and a dialect holds only one. It
  // has no state, so one from a context of its own serves.
  const LLVMTranslationDialectInterface &upstream() const {
    std::call_once(loaded, [this] {
      DialectRegistry registry;
      registerOpenMPDialectTranslation(registry);
      context.emplace(registry, MLIRContext::Threading::DISABLED);
      original =
          context->getOrLoadDialect<omp::OpenMPDialect>()
              ->getRegisteredInterface<LLVMTranslationDialectInterface>();
    });
    return *original;
  }

  bool (*prepare)(MlirOperation);
  mutable std::once_flag loaded;
  mutable std::optional<MLIRContext> context;
  mutable const LLVMTranslationDialectInterface *original = nullptr;
};

} // namespace

namespace ferry {
// Marks a dialect whose translation interface is Ferry's. Its identity goes by
// its name, so another copy of the plugin recognises it too.
struct TranslationMarker : DialectInterface::Base<TranslationMarker> {
  explicit TranslationMarker(Dialect *dialect) : Base(dialect) {}
};
} // namespace ferry

bool ferry::attachTranslation(omp::OpenMPDialect &dialect,
                              bool (*prepare)(MlirOperation)) {
  if (dialect.getRegisteredInterface<LLVMTranslationDialectInterface>())
    return dialect.getRegisteredInterface<TranslationMarker>() != nullptr;
  dialect.addInterface<Interface>(prepare);
  dialect.addInterface<TranslationMarker>();
  return true;
}
