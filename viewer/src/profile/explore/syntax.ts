import Prism from "prismjs";
import "prismjs/components/prism-c";
import "prismjs/components/prism-cpp";
import "prismjs/components/prism-fortran";
import "prismjs/components/prism-go";
import "prismjs/components/prism-haskell";
import "prismjs/components/prism-python";
import "prismjs/components/prism-r";
import "prismjs/components/prism-rust";
import { cached } from "../queries/cached";

/** A coloured stretch of a line, the end excluded. */
export interface Token {
  start: number;
  end: number;
  style: string;
}

const FUTHARK: Prism.Grammar = {
  comment: { pattern: /--.*/, greedy: true },
  string: { pattern: /"(?:\\.|[^"\\\n])*"/, greedy: true },
  keyword:
    /\b(?:assert|case|def|do|else|entry|for|if|import|in|include|let|local|loop|match|module|open|then|type|val|while|with)\b/,
  number: /\b(?:true|false|0[xb][\da-f_]+|\d[\d_]*(?:\.\d+)?(?:e[+-]?\d+)?)(?:[iuf]\d+)?\b/i,
  builtin: /\b(?:bool|[iu](?:8|16|32|64)|f(?:16|32|64))\b/,
};

const { languages } = Prism;
const GRAMMARS: [RegExp, Prism.Grammar][] = [
  [/\.(r|rmd|qmd)$|^<(expr|text)>$/i, languages.r],
  [/\.(hs|hsc|chs)$/, languages.haskell],
  [/\.fut$/, FUTHARK],
  [/\.(c|cl)$/, languages.c],
  [/\.(cc|cpp|cxx|cu|cuh|h|hh|hpp|hip|tcc)$/, languages.cpp],
  [/\.f(90|95|03|08)?$/i, languages.fortran],
  [/\.go$/, languages.go],
  [/\.pyx?$/, languages.python],
  [/\.rs$/, languages.rust],
  [/\.[cm]?[jt]sx?$/, languages.javascript],
];

const STYLES: Record<string, string | undefined> = {
  comment: "comment",
  string: "string",
  char: "string",
  "triple-quoted-string": "string",
  keyword: "keyword",
  directive: "keyword",
  number: "literal",
  boolean: "literal",
  constant: "type",
  builtin: "type",
  "class-name": "type",
};

/** Some of the grammars' patterns take more than linear time, so a longer line stays plain. */
const LONGEST_LINE = 1000;
/** A longer file is coloured a block at a time, as it comes into sight; a comment across a border is cut. */
const BLOCK_LINES = 2000;

const blockTokens = cached((lines: string[], grammar: Prism.Grammar, block: number): Token[][] => {
  const own = lines.slice(block * BLOCK_LINES, (block + 1) * BLOCK_LINES);
  const tokens: Token[][] = [[]];
  let at = 0;
  const take = (stream: Prism.TokenStream, style: string | undefined) => {
    if (Array.isArray(stream)) for (const part of stream) take(part, style);
    else if (typeof stream !== "string") take(stream.content, STYLES[stream.type] ?? style);
    else {
      stream.split("\n").forEach((text, index) => {
        if (index > 0) [tokens[tokens.length], at] = [[], 0];
        if (style) tokens[tokens.length - 1].push({ start: at, end: at + text.length, style });
        at += text.length;
      });
    }
  };
  take(
    Prism.tokenize(own.map((line) => (line.length > LONGEST_LINE ? "" : line)).join("\n"), grammar),
    undefined,
  );
  return tokens;
});

/** `line` counts from 1. */
export function tokensOf(path: string, lines: string[], line: number): Token[] {
  const grammar = GRAMMARS.find(([pattern]) => pattern.test(path))?.[1];
  if (!grammar || line > lines.length) return [];
  return blockTokens(lines, grammar, Math.floor((line - 1) / BLOCK_LINES))[(line - 1) % BLOCK_LINES];
}
