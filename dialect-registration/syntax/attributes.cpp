// The newer spellings of attributes. Each becomes an attribute that LLVM 22
// has, and prints in 22's spelling.
#include "dialect-registration/syntax/syntax.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

using namespace mlir;

/// `any`, or as before `(any)`.
template <typename Attr>
static ParseResult parseEnum(AsmParser &parser, Attr &result) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef word;
  if (parser.parseOptionalKeyword(&word))
    return parser.parseCustomAttributeWithFallback(result);
  auto value = omp::symbolizeEnum<decltype(result.getValue())>(word);
  if (!value)
    return parser.emitError(loc, "unknown ")
           << Attr::getMnemonic() << " '" << word << "'";
  result = Attr::get(parser.getContext(), *value);
  return success();
}

static Attribute parseDeclareTarget(AsmParser &parser) {
  omp::DeclareTargetDeviceTypeAttr device;
  omp::DeclareTargetCaptureClauseAttr capture;
  BoolAttr automap, implicit, indirect;
  auto parseField = [&]() -> ParseResult {
    SMLoc loc = parser.getCurrentLocation();
    StringRef key;
    if (parser.parseKeyword(&key) || parser.parseEqual())
      return failure();
    if (key == "device_type" && !device)
      return parseEnum(parser, device);
    if (key == "capture_clause" && !capture)
      return parseEnum(parser, capture);
    if (key == "automap" && !automap)
      return parser.parseAttribute(automap);
    // Who wrote the mark, the user or the compiler, changes no code.
    if (key == "implicit" && !implicit)
      return parser.parseAttribute(implicit);
    if (key != "indirect" || indirect)
      return parser.emitError(loc, "duplicate or unknown parameter '")
             << key << "' of declare target";
    if (parser.parseAttribute(indirect))
      return failure();
    if (indirect.getValue())
      return parser.emitError(loc, "'indirect' has no counterpart in LLVM 22");
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater,
                                     parseField))
    return {};
  // Upstream's translation crashes on a missing field. These are OpenMP's
  // defaults.
  MLIRContext *context = parser.getContext();
  if (!device)
    device = decltype(device)::get(context, omp::DeclareTargetDeviceType::any);
  if (!capture)
    capture =
        decltype(capture)::get(context, omp::DeclareTargetCaptureClause::to);
  return omp::DeclareTargetAttr::get(context, device, capture, automap);
}

static Attribute parseRequires(AsmParser &parser) {
  bool bracketed = succeeded(parser.parseOptionalLess());
  Attribute flags = omp::ClauseRequiresAttr::parse(parser, {});
  return flags && bracketed && parser.parseGreater() ? Attribute() : flags;
}

/// Only ever a licence to optimise, so it stays as a plain boolean.
static Attribute parseWrapAround(AsmParser &parser) {
  BoolAttr value;
  if (parser.parseLess() || parser.parseKeyword("integer_wrap_around") ||
      parser.parseEqual() || parser.parseAttribute(value) ||
      parser.parseGreater())
    return {};
  return value;
}

std::optional<Attribute> ferry::parseAttribute(DialectAsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  if (succeeded(parser.parseOptionalKeyword("declaretarget")))
    return parseDeclareTarget(parser);
  if (succeeded(parser.parseOptionalKeyword("clause_requires")))
    return parseRequires(parser);
  if (succeeded(parser.parseOptionalKeyword("integer_wrap_around")))
    return parseWrapAround(parser);
  if (parser.parseOptionalKeyword("kernel_type"))
    return std::nullopt;
  parser.emitError(loc, "the generic form of a newer 'omp.target' numbers its "
                        "operands differently; print it in the custom form");
  return Attribute();
}
