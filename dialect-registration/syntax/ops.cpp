// The newer spellings of ops. Each op keeps its stock parser, which reads the
// source through a filter. The filter takes out what LLVM 22 does not know and
// records it in attributes, so every token keeps its place in the user's file.
#include "dialect-registration/syntax/forward.h"
#include "dialect-registration/syntax/syntax.h"
#include "dialect-registration/syntax/words.h"

#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

#include <numeric>

using namespace mlir;

namespace {
class Filter final : public ferry::ForwardingParser {
public:
  Filter(OpAsmParser &real, OperationState &state)
      : ForwardingParser(real), state(state) {}

  ParseResult finish() { return failure(refused || addReductions()); }

  // Once the filter has reported an error, the stock parser's would be noise.
  InFlightDiagnostic emitError(SMLoc loc, const Twine &message) override {
    return refused ? InFlightDiagnostic() : real.emitError(loc, message);
  }

  ParseResult parseKeyword(StringRef word, const Twine &message) override {
    return enter(word, real.parseKeyword(word, message));
  }

  /// The stock parser tries each optional clause in turn. Wherever it does,
  /// a newer one may stand.
  ParseResult parseOptionalKeyword(StringRef word) override {
    while (!depth && !refused && examined != here()) {
      examined = here();
      refused = failed(parseNewerClause());
    }
    return refused ? failure() : enter(word, real.parseOptionalKeyword(word));
  }

  ParseResult parseOptionalKeyword(StringRef *word) override {
    SMLoc loc = real.getCurrentLocation();
    if (real.parseOptionalKeyword(word))
      return failure();
    if (!ferry_word_fits(wrap(clause), wrap(*word)))
      return refuse(loc, "unknown word '" + *word + "' in '" + clause +
                             "'; did you mean '" +
                             ferry_nearest_word(wrap(clause), wrap(*word)) +
                             "'?");
    if (clause == "map_clauses" && *word == "target_param")
      state.attributes.set("ferry.target_param", getBuilder().getUnitAttr());
    return success();
  }

  ParseResult parseLParen() override {
    ++depth;
    return failure(real.parseLParen() || checkForm());
  }

  ParseResult parseRParen() override {
    if (clause == "var_ptr_ptr" && succeeded(real.parseOptionalComma())) {
      Type pointee;
      if (real.parseType(pointee))
        return failure();
      state.addAttribute("ferry.pointee_type", TypeAttr::get(pointee));
    }
    depth -= depth > 0;
    if (!depth)
      clause = {};
    return real.parseRParen();
  }

  OptionalParseResult parseOptionalOperand(UnresolvedOperand &operand,
                                           bool numbered) override {
    return checkForm() ? failure()
                       : real.parseOptionalOperand(operand, numbered);
  }

  /// A reduction's only newer clause stands before its type.
  ParseResult parseColon() override {
    if (is<omp::DeclareReductionOp>() && accept("byref_element_type") &&
        parseProperty<TypeAttr>())
      return failure();
    return real.parseColon();
  }

  // What can follow an op's clauses. Each would misreport a refused one.
  ParseResult parseArrow() override {
    return failure(refused || real.parseArrow());
  }
  ParseResult parseRegion(Region &region, ArrayRef<Argument> arguments,
                          bool shadow) override {
    return failure(refused || real.parseRegion(region, arguments, shadow));
  }

private:
  const char *here() { return real.getCurrentLocation().getPointer(); }

  template <typename Op> bool is() const {
    return state.name.getTypeID() == TypeID::get<Op>();
  }

  bool accept(StringRef word) {
    return succeeded(enter(word, real.parseOptionalKeyword(word)));
  }

  ParseResult enter(StringRef word, ParseResult found) {
    if (succeeded(found) && !depth)
      clause = word;
    return found;
  }

  ParseResult refuse(SMLoc loc, const Twine &reason) {
    refused = true;
    return real.emitError(loc, reason);
  }

  ParseResult checkForm() {
    const char *reason = ferry_form_refusal(wrap(clause), here());
    return reason ? refuse(real.getCurrentLocation(), reason) : success();
  }

  /// Consumes at most one clause that the stock parser does not know.
  ParseResult parseNewerClause() {
    if (const char *reason = ferry_refusal(here()))
      return refuse(real.getCurrentLocation(), reason);
    if (is<omp::TargetOp>() && accept("kernel_type"))
      return parseKernelType();
    if (is<omp::TargetOp>() && ferry_is_unbound_in_reduction(here()))
      return parseReductions();
    if (is<omp::MapInfoOp>() && accept("name"))
      return parseProperty<StringAttr>();
    if ((is<omp::MapInfoOp>() && accept("partial_map")) ||
        (is<omp::MapBoundsOp>() && accept("stride_in_bytes")))
      return parseProperty<BoolAttr>();
    if (!is<omp::MapInfoOp>() || !accept("has_attach_ptr"))
      return success();
    BoolAttr value;
    if (real.parseLParen() || real.parseAttribute(value) || real.parseRParen())
      return failure();
    if (value.getValue())
      state.addAttribute("ferry.has_attach_ptr", getBuilder().getUnitAttr());
    return success();
  }

  /// A clause for what LLVM 22 keeps in the attribute dictionary.
  template <typename Attr> ParseResult parseProperty() {
    Attr value;
    return failure(real.parseLParen() ||
                   real.parseAttribute(value, clause, state.attributes) ||
                   real.parseRParen());
  }

  ParseResult parseKernelType() {
    StringRef kind;
    if (real.parseLParen() || AsmParser::parseKeyword(&kind))
      return failure();
    state.addAttribute("ferry.kernel_type", getBuilder().getStringAttr(kind));
    return real.parseRParen();
  }

  ParseResult parseReductions() {
    reductionLoc = real.getCurrentLocation();
    auto parseItem = [&] {
      byRef.push_back(succeeded(real.parseOptionalKeyword("byref")));
      SymbolRefAttr symbol;
      ParseResult result = real.parseAttribute(symbol);
      symbols.push_back(symbol);
      return failure(result || real.parseOperand(reduced.emplace_back()));
    };
    return failure(real.parseKeyword("in_reduction") || real.parseLParen() ||
                   real.parseCommaSeparatedList(parseItem) ||
                   real.parseColonTypeList(reducedTypes) || real.parseRParen());
  }

  /// Gives the parsed target its in_reduction operands, and for each the block
  /// argument on which LLVM 22 insists.
  ParseResult addReductions() {
    if (reduced.empty())
      return success();
    enum : uint8_t { HasDeviceAddr = 4, HostEval = 5, InReduction = 7 };
    auto &properties = state.getOrAddProperties<omp::TargetOp::Properties>();
    auto &sizes = properties.operandSegmentSizes;
    Region &body = *state.regions.front();
    SmallVector<Value> values;
    if (sizes[InReduction])
      return refuse(reductionLoc, "'in_reduction' can appear at most once");
    if (real.resolveOperands(reduced, reducedTypes, reductionLoc, values))
      return failure();
    int first = std::accumulate(sizes.begin(), &sizes[InReduction], 0);
    state.operands.insert(state.operands.begin() + first, values.begin(),
                          values.end());
    sizes[InReduction] = static_cast<int32_t>(values.size());
    properties.in_reduction_syms = getBuilder().getArrayAttr(symbols);
    properties.in_reduction_byref = getBuilder().getDenseBoolArrayAttr(byRef);
    if (body.empty())
      body.emplaceBlock();
    unsigned position = sizes[HasDeviceAddr] + sizes[HostEval];
    for (Type type : reducedTypes)
      body.insertArgument(position++, type, getEncodedSourceLoc(reductionLoc));
    return success();
  }

  OperationState &state;
  StringRef clause;               // The clause being read.
  unsigned depth = 0;             // Open parentheses.
  const char *examined = nullptr; // Where no newer clause stands.
  bool refused = false;

  SMLoc reductionLoc;
  SmallVector<UnresolvedOperand, 1> reduced;
  SmallVector<Type, 1> reducedTypes;
  SmallVector<Attribute, 1> symbols;
  SmallVector<bool, 1> byRef;
};
} // namespace

ParseResult ferry::parseOp(OpAsmParser &parser, OperationState &state,
                           Dialect::ParseOpHook stock) {
  Filter filter(parser, state);
  return failure(stock(filter, state) || filter.finish());
}
