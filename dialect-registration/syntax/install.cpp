// Hooks the omp dialect's parsers and verifiers. This is the fragile part.
//
// MLIR has no hook for a registered op or attribute: both are parsed by virtual
// functions of objects that the context already owns, and that cannot be
// subclassed. So each object is pointed at a copy of its virtual table in which
// a slot or two are ours. Its fields and all other behaviour stay stock.
#include "dialect-registration/registration.h"
#include "dialect-registration/syntax/syntax.h"
#include "dialect-registration/syntax/words.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "llvm/ADT/bit.h"

#include <cstring>

#if !defined(__GXX_ABI_VERSION)
#error "Ferry's parser hooks need the Itanium C++ ABI"
#endif

using namespace mlir;

namespace ferry {
/// Marks a hooked dialect. Its TypeID goes by name, so that a second copy of
/// Ferry in the process sees the mark too.
struct NewerSyntax : DialectInterface::Base<NewerSyntax> {
  explicit NewerSyntax(Dialect *dialect) : Base(dialect) {}
};
} // namespace ferry

namespace {
using Slot = void (*)();
using Model = OperationName::InterfaceConcept;

// The tables are copied up to the last virtual function that the base declares.
static_assert(sizeof(omp::OpenMPDialect) == sizeof(Dialect) &&
                  sizeof(Model) == sizeof(Slot *) &&
                  alignof(Model) == alignof(Slot *) && LLVM_VERSION_MAJOR == 22,
              "check the last virtual functions named in installSyntax");

/// A pointer to a virtual member holds its byte offset in the table, plus one
/// on most targets.
template <typename Member> size_t slotOf(Member member) {
  return llvm::bit_cast<std::array<size_t, 2>>(member)[0] / sizeof(Slot);
}

const Slot *slotsOf(const void *object) {
  const Slot *slots = nullptr;
  std::memcpy(static_cast<void *>(&slots), object, sizeof slots);
  return slots;
}

/// A virtual table, laid out as the ABI does, that remembers its original.
struct Table {
  const Slot *stock;
  Slot header[2]; // The offset to the whole object, and its type_info.
  Slot slots[32];

  template <typename Member> void copy(const void *object, Member last) {
    stock = slotsOf(object);
    std::copy_n(stock - 2, 2, header);
    std::copy_n(stock, slotOf(last) + 1, slots);
  }

  template <typename Member, typename Hook> void set(Member member, Hook hook) {
    slots[slotOf(member)] = reinterpret_cast<Slot>(hook);
  }

  void install(void *object) const {
    const Slot *first = slots;
    std::memcpy(object, static_cast<const void *>(&first), sizeof first);
  }

  /// The function that a hooked object had in the slot which `hook` now fills.
  template <typename Member, typename Hook>
  static Hook stockOf(const void *object, Member member, Hook /*hook*/) {
    const auto *table = reinterpret_cast<const Table *>(
        reinterpret_cast<const char *>(slotsOf(object)) -
        offsetof(Table, slots));
    return reinterpret_cast<Hook>(table->stock[slotOf(member)]);
  }
};

OperationName::ParseAssemblyFn opParser(Model *self) {
  return [self](OpAsmParser &parser, OperationState &state) {
    auto stock = Table::stockOf(self, &Model::getParseAssemblyFn, opParser);
    return ferry::parseOp(parser, state, stock(self));
  };
}

LogicalResult opVerifier(Model *self, Operation *op) {
  auto stock = Table::stockOf(self, &Model::verifyInvariants, opVerifier);
  return ferry::verifyOp(op, [&](Operation *op) { return stock(self, op); });
}

LogicalResult bodyVerifier(Model *self, Operation *op) {
  auto stock =
      Table::stockOf(self, &Model::verifyRegionInvariants, bodyVerifier);
  return ferry::verifyBody(op, [&](Operation *op) { return stock(self, op); });
}

Attribute attributeParser(Dialect *self, DialectAsmParser &parser, Type type) {
  if (std::optional<Attribute> attribute = ferry::parseAttribute(parser))
    return *attribute;
  return Table::stockOf(self, &Dialect::parseAttribute,
                        attributeParser)(self, parser, type);
}

ParseResult refuseOp(OpAsmParser &parser, OperationState &state) {
  return parser.emitError(
      parser.getNameLoc(),
      ferry_refusal(state.name.getStringRef().str().c_str()));
}

std::optional<Dialect::ParseOpHook> unknownOpParser(Dialect * /*self*/,
                                                    StringRef name) {
  if (ferry_refusal(name.str().c_str()))
    return Dialect::ParseOpHook(refuseOp);
  return std::nullopt;
}

constexpr StringLiteral hookedOps[] = {
    "omp.map.info",      "omp.map.bounds",        "omp.target",
    "omp.target_data",   "omp.target_enter_data", "omp.target_exit_data",
    "omp.target_update", "omp.declare_mapper",    "omp.declare_mapper.info",
    "omp.teams",         "omp.parallel",          "omp.wsloop",
    "omp.simd",          "omp.declare_reduction"};

void *modelOf(StringRef op, Dialect &dialect) {
  return OperationName(op, dialect.getContext()).getAsOpaquePointer();
}

/// One set serves every context. It has no destructor, since a context may be
/// destroyed as late as the process's exit.
struct Tables {
  Table dialect{}, ops[std::size(hookedOps)]{};

  explicit Tables(Dialect &omp) {
    // The one virtual overload; its sibling is a template.
    void *(Dialect::*last)(TypeID, OperationName) =
        &Dialect::getRegisteredInterfaceForOp;
    dialect.copy(&omp, last);
    dialect.set(&Dialect::parseAttribute, attributeParser);
    dialect.set(&Dialect::getParseOperationHook, unknownOpParser);
    for (auto [name, table] : llvm::zip_equal(hookedOps, ops)) {
      table.copy(modelOf(name, omp), &Model::hashProperties);
      table.set(&Model::getParseAssemblyFn, opParser);
      table.set(&Model::verifyInvariants, opVerifier);
      table.set(&Model::verifyRegionInvariants, bodyVerifier);
    }
  }
};
} // namespace

void ferry::installSyntax(omp::OpenMPDialect &dialect) {
  if (dialect.getRegisteredInterface<NewerSyntax>())
    return;
  dialect.addInterface<NewerSyntax>();
  static const Tables tables(dialect);
  tables.dialect.install(static_cast<void *>(&dialect));
  for (auto [name, table] : llvm::zip_equal(hookedOps, tables.ops))
    table.install(modelOf(name, dialect));
}
