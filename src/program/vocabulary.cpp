#include "program/vocabulary.h"

#include <absl/container/flat_hash_map.h>

namespace spent::program {
namespace {

constexpr Word before_1_3(Word word) {
  word.old = true;
  return word;
}

constexpr Word kWords[] = {
    {"use", "Use", Kind::use, "L"},
    {"unit", "Unit", Kind::view, "E"},
    {"reshape", "Reshape", Kind::view, "EA"},
    {"delayed", "Delayed", Kind::delayed, "EF"},
    before_1_3({"Delayed", "Delayed", Kind::delayed, "EF"}),
    {"awhile", "Awhile", Kind::awhile, "GGA"},
    {"atrace", "Atrace", Kind::atrace, "SAA"},
    {"aforeign", "Aforeign", Kind::aforeign, "NA"},
    {"generate", "Generate", Kind::kernel, "EF"},
    {"map", "Map", Kind::kernel, "FA"},
    {"zipWith", "ZipWith", Kind::kernel, "FAA"},
    {"replicate", "Replicate", Kind::kernel, "EA"},
    {"slice", "Slice", Kind::kernel, "EA"},
    {"backpermute", "Backpermute", Kind::kernel, "EFA"},
    {"transform", "Transform", Kind::kernel, "EFFA"},
    {"permute", "Permute", Kind::kernel, "FAFA"},
    {"fold", "Fold", Kind::kernel, "FEA"},
    {"fold1", "Fold1", Kind::kernel, "FA"},
    {"foldSeg", "FoldSeg", Kind::kernel, "FEAA"},
    {"fold1Seg", "Fold1Seg", Kind::kernel, "FAA"},
    {"scanl", "Scanl", Kind::kernel, "FEA"},
    {"scanl'", "Scanl'", Kind::kernel, "FEA"},
    {"scanl1", "Scanl1", Kind::kernel, "FA"},
    {"scanr", "Scanr", Kind::kernel, "FEA"},
    {"scanr'", "Scanr'", Kind::kernel, "FEA"},
    {"scanr1", "Scanr1", Kind::kernel, "FA"},
    {"stencil", "Stencil", Kind::kernel, "FBA"},
    {"stencil2", "Stencil2", Kind::kernel, "FBABA"},

    {"clamp", "Clamp", Kind::boundary, ""},
    {"mirror", "Mirror", Kind::boundary, ""},
    {"wrap", "Wrap", Kind::boundary, ""},
    before_1_3({"Clamp", "Clamp", Kind::boundary, ""}),
    before_1_3({"Mirror", "Mirror", Kind::boundary, ""}),
    before_1_3({"Wrap", "Wrap", Kind::boundary, ""}),
    before_1_3({"constant", "Constant", Kind::boundary, "E"}),
    before_1_3({"Constant", "Constant", Kind::boundary, "E"}),

    {"shape", "Shape", Kind::shape, "A"},
    {"while", "While", Kind::loop, "FFE"},
    {"foreign", "Foreign", Kind::foreign, "NE"},
    {"!", "Index", Kind::index, "AE", level::kIndex},
    {"!!", "LinearIndex", Kind::index, "AE", level::kIndex},
    {"shapeSize", "ShapeSize", Kind::form, "E"},
    {"toIndex", "ToIndex", Kind::form, "EE"},
    {"fromIndex", "FromIndex", Kind::form, "EE"},
    {"indexSlice", "IndexSlice", Kind::form, "EE"},
    {"indexFull", "IndexFull", Kind::form, "EE"},
    {"pack", "VecPack", Kind::form, "E"},
    {"unpack", "VecUnpack", Kind::form, "E"},
    {"undef", "Undef", Kind::form, "T"},
    {"coerce", "Coerce", Kind::form, "TE"},
    {"pi", "PrimConst PrimPi", Kind::form, ""},
    {"minBound", "PrimConst PrimMinBound", Kind::form, ""},
    {"maxBound", "PrimConst PrimMaxBound", Kind::form, ""},
    before_1_3({":.", "IndexCons", Kind::index_cons, "EE", level::kShape}),
    before_1_3({"Z", "IndexNil", Kind::form, ""}),
    before_1_3({"indexAny", "IndexAny", Kind::form, ""}),
    before_1_3({"Any", "IndexAny", Kind::form, ""}),
    before_1_3({"indexHead", "IndexHead", Kind::form, "E"}),
    before_1_3({"indexTail", "IndexTail", Kind::form, "E"}),
    before_1_3({"intersect", "Intersect", Kind::form, "EE"}),
    before_1_3({"union", "Union", Kind::form, "EE"}),
    before_1_3({"All", "Const All", Kind::form, ""}),
    before_1_3({"True", "Const True", Kind::form, ""}),
    before_1_3({"False", "Const False", Kind::form, ""}),

    {"**", "PrimFPow", Kind::primfun, "EE", 8, true},
    {"*", "PrimMul", Kind::primfun, "EE", 7},
    {"/", "PrimFDiv", Kind::primfun, "EE", 7},
    {".&.", "PrimBAnd", Kind::primfun, "EE", 7},
    {"+", "PrimAdd", Kind::primfun, "EE", level::kSum},
    {"-", "PrimSub", Kind::primfun, "EE", level::kSum},
    {".|.", "PrimBOr", Kind::primfun, "EE", 5},
    {"<", "PrimLt", Kind::primfun, "EE", level::kComparison},
    {">", "PrimGt", Kind::primfun, "EE", level::kComparison},
    {"<=", "PrimLtEq", Kind::primfun, "EE", level::kComparison},
    {">=", "PrimGtEq", Kind::primfun, "EE", level::kComparison},
    {"==", "PrimEq", Kind::primfun, "EE", level::kComparison},
    {"/=", "PrimNEq", Kind::primfun, "EE", level::kComparison},
    {"&&", "PrimLAnd", Kind::primfun, "EE", 3, true},
    {"||", "PrimLOr", Kind::primfun, "EE", 2, true},
    before_1_3({"<*", "PrimLt", Kind::primfun, "EE", level::kComparison}),
    before_1_3({">*", "PrimGt", Kind::primfun, "EE", level::kComparison}),
    before_1_3({"<=*", "PrimLtEq", Kind::primfun, "EE", level::kComparison}),
    before_1_3({">=*", "PrimGtEq", Kind::primfun, "EE", level::kComparison}),
    before_1_3({"==*", "PrimEq", Kind::primfun, "EE", level::kComparison}),
    before_1_3({"/=*", "PrimNEq", Kind::primfun, "EE", level::kComparison}),
    before_1_3({"&&*", "PrimLAnd", Kind::primfun, "EE", 3, true}),
    before_1_3({"||*", "PrimLOr", Kind::primfun, "EE", 2, true}),
    {"quot", "PrimQuot", Kind::primfun, "EE"},
    {"rem", "PrimRem", Kind::primfun, "EE"},
    {"quotRem", "PrimQuotRem", Kind::primfun, "EE"},
    {"div", "PrimIDiv", Kind::primfun, "EE"},
    {"mod", "PrimMod", Kind::primfun, "EE"},
    {"divMod", "PrimDivMod", Kind::primfun, "EE"},
    {"xor", "PrimBXor", Kind::primfun, "EE"},
    {"shiftL", "PrimBShiftL", Kind::primfun, "EE"},
    {"shiftR", "PrimBShiftR", Kind::primfun, "EE"},
    {"rotateL", "PrimBRotateL", Kind::primfun, "EE"},
    {"rotateR", "PrimBRotateR", Kind::primfun, "EE"},
    {"logBase", "PrimLogBase", Kind::primfun, "EE"},
    {"atan2", "PrimAtan2", Kind::primfun, "EE"},
    {"max", "PrimMax", Kind::primfun, "EE"},
    {"min", "PrimMin", Kind::primfun, "EE"},
    {"abs", "PrimAbs", Kind::primfun, "E"},
    {"signum", "PrimSig", Kind::primfun, "E"},
    {"complement", "PrimBNot", Kind::primfun, "E"},
    {"popCount", "PrimPopCount", Kind::primfun, "E"},
    {"countLeadingZeros", "PrimCountLeadingZeros", Kind::primfun, "E"},
    {"countTrailingZeros", "PrimCountTrailingZeros", Kind::primfun, "E"},
    {"recip", "PrimRecip", Kind::primfun, "E"},
    {"sin", "PrimSin", Kind::primfun, "E"},
    {"cos", "PrimCos", Kind::primfun, "E"},
    {"tan", "PrimTan", Kind::primfun, "E"},
    {"asin", "PrimAsin", Kind::primfun, "E"},
    {"acos", "PrimAcos", Kind::primfun, "E"},
    {"atan", "PrimAtan", Kind::primfun, "E"},
    {"sinh", "PrimSinh", Kind::primfun, "E"},
    {"cosh", "PrimCosh", Kind::primfun, "E"},
    {"tanh", "PrimTanh", Kind::primfun, "E"},
    {"asinh", "PrimAsinh", Kind::primfun, "E"},
    {"acosh", "PrimAcosh", Kind::primfun, "E"},
    {"atanh", "PrimAtanh", Kind::primfun, "E"},
    {"exp", "PrimExpFloating", Kind::primfun, "E"},
    {"sqrt", "PrimSqrt", Kind::primfun, "E"},
    {"log", "PrimLog", Kind::primfun, "E"},
    {"truncate", "PrimTruncate", Kind::primfun, "E"},
    {"round", "PrimRound", Kind::primfun, "E"},
    {"floor", "PrimFloor", Kind::primfun, "E"},
    {"ceiling", "PrimCeiling", Kind::primfun, "E"},
    {"isNaN", "PrimIsNaN", Kind::primfun, "E"},
    {"isInfinite", "PrimIsInfinite", Kind::primfun, "E"},
    {"not", "PrimLNot", Kind::primfun, "E"},
    {"fromIntegral", "PrimFromIntegral", Kind::primfun, "E"},
    {"toFloating", "PrimToFloating", Kind::primfun, "E"},
    before_1_3({"negate", "PrimNeg", Kind::primfun, "E"}),
    before_1_3({"ord", "PrimOrd", Kind::primfun, "E"}),
    before_1_3({"chr", "PrimChr", Kind::primfun, "E"}),
    before_1_3({"boolToInt", "PrimBoolToInt", Kind::primfun, "E"}),
};

}  // namespace

Category category_of(Kind kind) {
  if (kind <= Kind::aprj) return Category::acc;
  if (kind <= Kind::body) return Category::fun;
  if (kind <= Kind::prj) return Category::exp;
  if (kind <= Kind::snoc_tuple) return Category::tuple;
  if (kind <= Kind::array) return Category::array;
  return kind == Kind::boundary ? Category::boundary : Category::primfun;
}

const Word* find_word(std::string_view spelling) {
  static const auto by_spelling = [] {
    absl::flat_hash_map<std::string_view, const Word*> words;
    for (const Word& word : kWords) words.emplace(word.spelling, &word);
    return words;
  }();
  const auto found = by_spelling.find(spelling);
  return found == by_spelling.end() ? nullptr : found->second;
}

}  // namespace spent::program
