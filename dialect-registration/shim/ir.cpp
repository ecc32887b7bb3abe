// The services of shim.h that need no translation in progress.
#include "dialect-registration/shim/shim.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm-c/Core.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace mlir;

void ferry_shim_diagnose(MlirLocation loc, MlirDiagnosticSeverity severity,
                         const char *message) {
  if (severity == MlirDiagnosticError)
    emitError(unwrap(loc), message);
  else if (severity == MlirDiagnosticWarning)
    emitWarning(unwrap(loc), message);
  else
    emitRemark(unwrap(loc), message);
}

MlirLocation ferry_shim_file_location(MlirLocation loc) {
  return {unwrap(loc)->findInstanceOf<FileLineColRange>().getAsOpaquePointer()};
}

bool ferry_shim_integer(MlirAttribute number, unsigned width, int64_t *result) {
  auto integer = dyn_cast<IntegerAttr>(unwrap(number));
  if (!integer || width == 0)
    return false;
  std::optional<int64_t> value =
      integer.getValue().sextOrTrunc(width).trySExtValue();
  *result = value.value_or(0);
  return value.has_value();
}

// `open` holds the records around `type`, and `sized` those that are done.
static bool isSized(Type type, DenseSet<Type> &open, DenseSet<Type> &sized) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return isSized(array.getElementType(), open, sized);
  auto record = dyn_cast<LLVM::LLVMStructType>(type);
  if (auto vector = dyn_cast<VectorType>(type))
    return LLVM::isCompatibleType(type) && !vector.isScalable();
  if (!record)
    return LLVM::isCompatibleType(type) &&
           (type.isIntOrFloat() ||
            isa<LLVM::LLVMPointerType, LLVM::LLVMPPCFP128Type>(type));
  if (sized.contains(type))
    return true;
  return !record.isOpaque() && open.insert(type).second &&
         llvm::all_of(
             record.getBody(),
             [&](Type field) { return isSized(field, open, sized); }) &&
         sized.insert(type).second;
}

bool ferry_shim_is_sized(MlirType type) {
  DenseSet<Type> open, sized;
  return isSized(unwrap(type), open, sized);
}

bool ferry_shim_is_outlined(MlirOperation op) {
  return isa<omp::OutlineableOpenMPOpInterface>(unwrap(op));
}

char *ferry_shim_data_layout(MlirStringRef triple) {
  llvm::Triple target(triple.length ? unwrap(triple).str()
                                    : llvm::sys::getDefaultTargetTriple());
  bool known = target.getArch() != llvm::Triple::UnknownArch;
  return LLVMCreateMessage(known ? target.computeDataLayout().c_str() : "");
}

LLVMTargetDataRef ferry_shim_parse_layout(const char *text) {
  auto layout = llvm::expectedToOptional(llvm::DataLayout::parse(text));
  return layout ? llvm::wrap(new llvm::DataLayout(*layout)) : nullptr;
}

FerryMeasure ferry_shim_measure(MlirOperation module, MlirType type) {
  DataLayout layout = DataLayout::closest(unwrap(module));
  return {layout.getTypeSizeInBits(unwrap(type)).getFixedValue(),
          8 * layout.getTypeABIAlignment(unwrap(type))};
}

uint64_t ferry_shim_hash(const char *bytes, size_t length) {
  return llvm::xxh3_64bits(StringRef(bytes, length));
}

uint64_t ferry_shim_hash_region(MlirRegion region) {
  std::vector<uint64_t> words;
  DenseMap<const void *, uint64_t> known;
  // Each type and attribute is printed once, however often it is used.
  auto addText = [&](auto item) {
    auto [entry, isNew] = known.try_emplace(item.getAsOpaquePointer());
    if (isNew)
      entry->second = llvm::xxh3_64bits(llvm::to_string(item));
    words.push_back(entry->second);
  };
  // Values and blocks are numbered as they are first met.
  auto addNumber = [&](const void *item) {
    words.push_back(known.try_emplace(item, known.size()).first->second);
  };
  unwrap(region)->walk<WalkOrder::PreOrder>([&](Operation *op) {
    addText(op->getName());
    addNumber(op->getBlock());
    for (BlockArgument argument : op->getPrevNode()
                                      ? Block::BlockArgListType()
                                      : op->getBlock()->getArguments())
      addNumber(argument.getAsOpaquePointer());
    for (NamedAttribute attribute : op->getAttrDictionary()) {
      addText(attribute.getName());
      addText(attribute.getValue());
    }
    for (Value value : op->getOperands())
      addNumber(value.getAsOpaquePointer());
    for (Value value : op->getResults()) {
      addNumber(value.getAsOpaquePointer());
      addText(value.getType());
    }
    for (Block *successor : op->getSuccessors())
      addNumber(successor);
  });
  return ferry_shim_hash(reinterpret_cast<const char *>(words.data()),
                         words.size() * sizeof(uint64_t));
}

LLVMModuleRef ferry_shim_open_module(LLVMContextRef context, const char *path,
                                     char **message) {
  llvm::SMDiagnostic error;
  auto module = llvm::getLazyIRFileModule(path, error, *llvm::unwrap(context));
  if (!module)
    *message = LLVMCreateMessage(error.getMessage().str().c_str());
  return llvm::wrap(module.release());
}

bool ferry_shim_has_no_effect(MlirOperation op) {
  return isMemoryEffectFree(unwrap(op));
}

bool ferry_shim_visit_effects(MlirOperation op,
                              void (*visit)(MlirValue, unsigned, void *),
                              void *data) {
  auto stated = dyn_cast<MemoryEffectOpInterface>(unwrap(op));
  if (!stated)
    return unwrap(op)->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
  SmallVector<MemoryEffects::EffectInstance> effects;
  stated.getEffects(effects);
  for (const auto &each : effects)
    if (!isa<MemoryEffects::Allocate>(each.getEffect()))
      visit(wrap(each.getValue()),
            isa<MemoryEffects::Read>(each.getEffect())    ? EFFECT_READS
            : isa<MemoryEffects::Write>(each.getEffect()) ? EFFECT_WRITES
                                                          : EFFECT_FREES,
            data);
  return true;
}

MlirType ferry_shim_lowered_type(MlirType type) {
  return wrap(
      LLVMTypeConverter(unwrap(type).getContext()).convertType(unwrap(type)));
}

void ferry_shim_expand_scan(MlirOperation op) {
  RewritePatternSet patterns(unwrap(op)->getContext());
  vector::populateVectorScanLoweringPatterns(patterns);
  PatternRewriter rewriter(unwrap(op)->getContext());
  rewriter.setInsertionPoint(unwrap(op));
  for (auto &pattern : patterns.getNativePatterns())
    if (succeeded(pattern->matchAndRewrite(unwrap(op), rewriter)))
      return;
}

void ferry_shim_visit_outer_uses(MlirOperation op,
                                 void (*visit)(MlirOpOperand, void *),
                                 void *data) {
  for (OpOperand &use : unwrap(op)->getOpOperands())
    visit({&use}, data);
  visitUsedValuesDefinedAbove(unwrap(op)->getRegions(),
                              [&](OpOperand *use) { visit({use}, data); });
}

void ferry_shim_mark_simd(LLVMBasicBlockRef head, LLVMValueRef latch,
                          unsigned width, bool is_parallel) {
  auto *branch = llvm::unwrap<llvm::Instruction>(latch);
  llvm::LLVMContext &context = branch->getContext();
  SmallVector<llvm::MDNode *> properties;
  auto add = [&](StringRef name, llvm::Metadata *value) {
    properties.push_back(llvm::MDNode::get(
        context, {llvm::MDString::get(context, name), value}));
  };
  add("llvm.loop.vectorize.enable",
      llvm::ConstantAsMetadata::get(llvm::ConstantInt::getTrue(context)));
  if (width)
    add("llvm.loop.vectorize.width",
        llvm::ConstantAsMetadata::get(
            llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), width)));
  if (is_parallel) {
    llvm::MDNode *group = llvm::MDNode::getDistinct(context, {});
    add("llvm.loop.parallel_accesses", group);
    llvm::df_iterator_default_set<llvm::BasicBlock *> seen;
    seen.insert(llvm::unwrap(head));
    for (llvm::BasicBlock *block :
         llvm::inverse_depth_first_ext(branch->getParent(), seen))
      for (llvm::Instruction &access : *block)
        if (isa<llvm::LoadInst, llvm::StoreInst>(access))
          access.setMetadata(
              llvm::LLVMContext::MD_access_group,
              llvm::uniteAccessGroups(
                  access.getMetadata(llvm::LLVMContext::MD_access_group),
                  group));
  }
  branch->setMetadata(
      llvm::LLVMContext::MD_loop,
      llvm::makePostTransformationMetadata(context, nullptr, {}, properties));
}

FerryNest ferry_shim_infer_nest(MlirOperation target) {
  using Flags = omp::TargetRegionFlags;
  Operation *innermost =
      cast<omp::TargetOp>(unwrap(target)).getInnermostCapturedOmpOp();
  Flags flags = omp::TargetOp::getKernelExecFlags(innermost);
  return {wrap(innermost), bitEnumContainsAny(flags, Flags::spmd),
          bitEnumContainsAny(flags, Flags::no_loop),
          bitEnumContainsAny(flags, Flags::trip_count)};
}

void ferry_shim_drop_named_metadata(LLVMModuleRef module) {
  for (auto &node :
       llvm::make_early_inc_range(llvm::unwrap(module)->named_metadata()))
    node.eraseFromParent();
}

void ferry_shim_expand_uses(LLVMValueRef global) {
  llvm::convertUsersOfConstantsToInstructions(
      llvm::unwrap<llvm::Constant>(global));
}

void ferry_shim_keep_globals(LLVMValueRef *globals, size_t count) {
  auto *first = llvm::unwrap<llvm::GlobalVariable>(globals[0]);
  llvm::Module &module = *first->getParent();
  llvm::appendToCompilerUsed(
      module, {llvm::unwrap<llvm::GlobalValue>(globals, count), count});
  llvm::GlobalVariable *list = module.getNamedGlobal("llvm.compiler.used");
  list->removeFromParent();
  module.insertGlobalVariable(std::next(first->getIterator()), list);
}

void ferry_shim_delete_body(LLVMValueRef function) {
  llvm::unwrap<llvm::Function>(function)->deleteBody();
}
