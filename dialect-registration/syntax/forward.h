// An OpAsmParser that passes every call on to another. A subclass placed
// between an op's stock parser and the real one sees each token first.
#ifndef FERRY_DIALECT_REGISTRATION_SYNTAX_FORWARD_H
#define FERRY_DIALECT_REGISTRATION_SYNTAX_FORWARD_H

#include "mlir/IR/OpImplementation.h"

namespace ferry {
using namespace mlir;

class ForwardingParser : public OpAsmParser {
  using R = ParseResult;
  using Maybe = OptionalParseResult;
  using Types = SmallVectorImpl<Type>;
  using Operands = SmallVectorImpl<UnresolvedOperand>;
  using Symbols = ArrayRef<std::pair<StringRef, AffineExpr>>;
  using ResultName = std::pair<StringRef, unsigned>;
  template <typename T> using Given = std::optional<T>;
  struct Protected : OpAsmParser {
    using OpAsmParser::codeCompleteExpectedTokens;
    using OpAsmParser::parseKeywordOrCompletion;
    using OpAsmParser::popCyclicParsing;
    using OpAsmParser::pushCyclicParsing;
  };

public:
  explicit ForwardingParser(OpAsmParser &real) : real(real) {}

  // clang-format off
  // NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define PASS(Result, name, parameters, ...) Result name parameters override { return real.name(__VA_ARGS__); }
#define PASS_PROTECTED(Result, name, parameters, ...) Result name parameters override { return (real.*&Protected::name)(__VA_ARGS__); }
#define TOKEN(name) PASS(R, parse##name, (), ) PASS(R, parseOptional##name, (), )
  // NOLINTEND(bugprone-macro-parentheses)
  TOKEN(Arrow) TOKEN(Colon) TOKEN(Comma) TOKEN(Ellipsis) TOKEN(Equal) TOKEN(Greater) TOKEN(Less)
  TOKEN(LBrace) TOKEN(RBrace) TOKEN(LParen) TOKEN(RParen) TOKEN(LSquare) TOKEN(RSquare)
  TOKEN(Minus) TOKEN(Plus) TOKEN(Question) TOKEN(Slash) TOKEN(Star) TOKEN(VerticalBar)
  PASS(SMLoc, getNameLoc, () const, )
  PASS(SMLoc, getCurrentLocation, (), )
  PASS(Location, getEncodedSourceLoc, (SMLoc a), a)
  PASS(Builder &, getBuilder, () const, )
  PASS(size_t, getNumResults, () const, )
  PASS(ResultName, getResultName, (unsigned a) const, a)
  PASS(InFlightDiagnostic, emitError, (SMLoc a, const Twine &b), a, b)
  PASS(R, parseOptionalString, (std::string *a), a)
  PASS(R, parseBase64Bytes, (std::vector<char> *a), a)
  PASS(R, parseFloat, (double &a), a)
  PASS(R, parseFloat, (const llvm::fltSemantics &a, APFloat &b), a, b)
  PASS(Maybe, parseOptionalInteger, (APInt &a), a)
  PASS(Maybe, parseOptionalDecimalInteger, (APInt &a), a)
  PASS(R, parseCommaSeparatedList, (Delimiter a, function_ref<R()> b, StringRef c), a, b, c)
  PASS(R, parseKeyword, (StringRef a, const Twine &b), a, b)
  PASS(R, parseOptionalKeyword, (StringRef a), a)
  PASS(R, parseOptionalKeyword, (StringRef *a), a)
  PASS(R, parseOptionalKeyword, (StringRef *a, ArrayRef<StringRef> b), a, b)
  PASS(R, parseOptionalKeywordOrString, (std::string *a), a)
  PASS(R, parseAttribute, (Attribute &a, Type b), a, b)
  PASS(R, parseCustomAttributeWithFallback, (Attribute &a, Type b, function_ref<R(Attribute &, Type)> c), a, b, c)
  PASS(Maybe, parseOptionalAttribute, (Attribute &a, Type b), a, b)
  PASS(Maybe, parseOptionalAttribute, (ArrayAttr &a, Type b), a, b)
  PASS(Maybe, parseOptionalAttribute, (StringAttr &a, Type b), a, b)
  PASS(Maybe, parseOptionalAttribute, (SymbolRefAttr &a, Type b), a, b)
  PASS(R, parseOptionalAttrDict, (NamedAttrList &a), a)
  PASS(R, parseOptionalAttrDictWithKeyword, (NamedAttrList &a), a)
  PASS(R, parseAffineMap, (AffineMap &a), a)
  PASS(R, parseAffineExpr, (Symbols a, AffineExpr &b), a, b)
  PASS(R, parseIntegerSet, (IntegerSet &a), a)
  PASS(R, parseOptionalSymbolName, (StringAttr &a), a)
  PASS(R, parseType, (Type &a), a)
  PASS(R, parseCustomTypeWithFallback, (Type &a, function_ref<R(Type &)> b), a, b)
  PASS(Maybe, parseOptionalType, (Type &a), a)
  PASS(R, parseArrowTypeList, (Types &a), a)
  PASS(R, parseOptionalArrowTypeList, (Types &a), a)
  PASS(R, parseColonType, (Type &a), a)
  PASS(R, parseColonTypeList, (Types &a), a)
  PASS(R, parseOptionalColonTypeList, (Types &a), a)
  PASS(R, parseDimensionList, (SmallVectorImpl<int64_t> &a, bool b, bool c), a, b, c)
  PASS(R, parseXInDimensionList, (), )
  PASS(R, parseOptionalLocationSpecifier, (Given<Location> &a), a)
  PASS(Operation *, parseGenericOperation, (Block *a, Block::iterator b), a, b)
  PASS(FailureOr<OperationName>, parseCustomOperationName, (), )
  PASS(R, parseGenericOperationAfterOpName, (OperationState &a, Given<ArrayRef<UnresolvedOperand>> b, Given<ArrayRef<Block *>> c,
       Given<MutableArrayRef<std::unique_ptr<Region>>> d, Given<ArrayRef<NamedAttribute>> e, Given<Attribute> f, Given<FunctionType> g), a, b, c, d, e, f, g)
  PASS(R, parseOperand, (UnresolvedOperand &a, bool b), a, b)
  PASS(Maybe, parseOptionalOperand, (UnresolvedOperand &a, bool b), a, b)
  PASS(R, parseOperandList, (Operands &a, Delimiter b, bool c, int d), a, b, c, d)
  PASS(R, resolveOperand, (const UnresolvedOperand &a, Type b, SmallVectorImpl<Value> &c), a, b, c)
  PASS(R, parseAffineMapOfSSAIds, (Operands &a, Attribute &b, StringRef c, NamedAttrList &d, Delimiter e), a, b, c, d, e)
  PASS(R, parseAffineExprOfSSAIds, (Operands &a, Operands &b, AffineExpr &c), a, b, c)
  PASS(R, parseArgument, (Argument &a, bool b, bool c), a, b, c)
  PASS(Maybe, parseOptionalArgument, (Argument &a, bool b, bool c), a, b, c)
  PASS(R, parseArgumentList, (SmallVectorImpl<Argument> &a, Delimiter b, bool c, bool d), a, b, c, d)
  PASS(R, parseRegion, (Region &a, ArrayRef<Argument> b, bool c), a, b, c)
  PASS(Maybe, parseOptionalRegion, (Region &a, ArrayRef<Argument> b, bool c), a, b, c)
  PASS(Maybe, parseOptionalRegion, (std::unique_ptr<Region> &a, ArrayRef<Argument> b, bool c), a, b, c)
  PASS(R, parseSuccessor, (Block *&a), a)
  PASS(Maybe, parseOptionalSuccessor, (Block *&a), a)
  PASS(R, parseSuccessorAndUseList, (Block *&a, SmallVectorImpl<Value> &b), a, b)
  PASS(Maybe, parseOptionalAssignmentList, (SmallVectorImpl<Argument> &a, Operands &b), a, b)

protected:
  // No omp op names a resource, other than within an attribute.
  FailureOr<AsmDialectResourceHandle> parseResourceHandle(Dialect *) override { return failure(); }
  PASS_PROTECTED(LogicalResult, pushCyclicParsing, (const void *a), a)
  PASS_PROTECTED(void, popCyclicParsing, (), )
  PASS_PROTECTED(R, parseKeywordOrCompletion, (StringRef *a), a)
  PASS_PROTECTED(void, codeCompleteExpectedTokens, (ArrayRef<StringRef> a), a)
#undef TOKEN
#undef PASS_PROTECTED
#undef PASS
  // clang-format on

  OpAsmParser &real;
};

} // namespace ferry

#endif
