// Where LLVM 22's verifier is stricter than its successors', or lets through
// what then crashes the stock tools.
#include "dialect-registration/syntax/syntax.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/OwningOpRef.h"

using namespace mlir;

static bool isAttachMap(Value value) {
  auto map = value.getDefiningOp<omp::MapInfoOp>();
  return map &&
         bitEnumContainsAll(map.getMapType(), omp::ClauseMapFlags::attach);
}

/// An attach map has no direction, which 22 demands of every map on an update.
/// All its other rules hold, so it verifies a copy without them.
static LogicalResult verifyUpdate(Operation *op, ferry::Verifier stock) {
  if (failed(OpTrait::impl::verifyOperandSizeAttr(op, "operandSegmentSizes")))
    return failure();
  OwningOpRef<omp::TargetUpdateOp> copy(cast<omp::TargetUpdateOp>(op->clone()));
  copy->getMapVarsMutable().assign(
      llvm::filter_to_vector(copy->getMapVars(), std::not_fn(isAttachMap)));
  return stock(*copy);
}

/// The stock printer indexes these lists by operand, but nothing checks them.
static bool hasListPerOperand(omp::TargetOp op) {
  size_t reduced = op.getInReductionVars().size();
  DenseBoolArrayAttr byRef = op.getInReductionByrefAttr();
  auto count = [](ArrayAttr symbols) { return symbols ? symbols.size() : 0; };
  return count(op.getPrivateSymsAttr()) == op.getPrivateVars().size() &&
         count(op.getInReductionSymsAttr()) == reduced &&
         (!byRef || byRef.asArrayRef().size() == reduced);
}

/// The stock verifier reads the types without asking whether they are there.
template <typename Loop> static bool lacksLinearTypes(Operation *op) {
  auto loop = dyn_cast<Loop>(op);
  return loop &&
         loop.getODSOperandIndexAndLength(Loop::odsIndex_linear_vars).second >
             0 &&
         !loop.getLinearVarTypesAttr();
}

LogicalResult ferry::verifyOp(Operation *op, Verifier stock) {
  // The stock verifier reads a map's type even if that map is yet to be seen.
  for (Value operand : op->getOperands())
    if (auto map = operand.getDefiningOp<omp::MapInfoOp>();
        map && !map.getMapTypeAttr())
      return map.emitOpError("requires attribute 'map_type'");
  if (lacksLinearTypes<omp::WsloopOp>(op) || lacksLinearTypes<omp::SimdOp>(op))
    return op->emitOpError(
        "with 'linear' requires attribute 'linear_var_types'");
  if (isa<omp::TargetUpdateOp>(op) &&
      llvm::any_of(op->getOperands(), isAttachMap))
    return verifyUpdate(op, stock);
  if (failed(stock(op)))
    return failure();
  if (auto target = dyn_cast<omp::TargetOp>(op);
      target && !hasListPerOperand(target))
    return op->emitOpError("needs one symbol for each private and "
                           "in_reduction operand");
  return success();
}

LogicalResult ferry::verifyBody(Operation *op, Verifier stock) {
  auto target = dyn_cast<omp::TargetOp>(op);
  if (!target || !op->hasAttr("ferry.kernel_type"))
    return stock(op);
  // 22 admits host_eval loop bounds only in the nests whose mode it can infer.
  // A target that states its mode may have them on any loop.
  if (llvm::hasNItemsOrMore(target.getOps<omp::TeamsOp>(), 2))
    return op->emitError("a target can hold only one 'omp.teams'");
  for (BlockArgument argument :
       cast<omp::BlockArgOpenMPOpInterface>(op).getHostEvalBlockArgs())
    for (Operation *user : argument.getUsers()) {
      auto teams = dyn_cast<omp::TeamsOp>(user);
      auto parallel = dyn_cast<omp::ParallelOp>(user);
      if (!isa<omp::LoopNestOp>(user) &&
          !(teams && teams.getIfExpr() != argument) &&
          !(parallel && parallel.getNumThreads() == argument))
        return user->emitError("a host_eval argument can only be a team or "
                               "thread count, or a loop's bound or step");
    }
  return OpTrait::impl::verifyIsIsolatedFromAbove(op);
}
