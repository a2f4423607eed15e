"""A callgrind file by instruction and with separate callers, shaped like Python's start-up:
58,000 contexts of 2,600 functions, 80,000 calls and four million cost lines."""

import random
from dataclasses import dataclass, field
from pathlib import Path

FUNCTIONS = 2600
CALLERS_IN_NAME = 13


@dataclass
class Context:
    stack: list[int]  # Functions, innermost first.
    callees: list[int] = field(default_factory=list)
    repeats: int = 1
    inclusive: int = 0


def function_name(function: int) -> str:
    return f"_PyObject_Method{function}" if function % 3 == 0 else f"0x{0x500000 + 208 * function:016x}"


def instructions(function: int) -> list[str]:
    """A function's positions after its first. One in eight functions has line numbers."""
    rng = random.Random(function)
    moves = ["*", "*", "+1", "-1"] if function % 8 == 0 else ["*"]
    return [f"+{rng.randint(2, 7)} {rng.choice(moves)}" for _ in range(rng.randint(5, 140))]


def call_tree(size: int, rng: random.Random) -> list[Context]:
    contexts = [Context([0])]
    for index in range(1, size):
        caller = contexts[rng.randrange(index * 2 // 3, index)]
        caller.callees.append(index)
        stack = [rng.randrange(1, FUNCTIONS), *caller.stack[:CALLERS_IN_NAME]]
        contexts.append(Context(stack, repeats=int(rng.paretovariate(0.9))))
    return contexts


def generate(path: Path, scale: float) -> None:
    rng = random.Random(6)
    contexts = call_tree(max(round(58_000 * scale), 2), rng)
    bodies = [instructions(function) for function in range(FUNCTIONS)]
    names = [function_name(function) for function in range(FUNCTIONS)]
    for context in reversed(contexts):
        own = context.repeats * (1 + len(bodies[context.stack[0]]))
        context.inclusive = own + sum(contexts[callee].inclusive for callee in context.callees)

    defined: set[str] = set()

    def short(table: str, number: int, name: str) -> str:
        is_new = f"{table}{number}" not in defined
        defined.add(f"{table}{number}")
        return f"({number + 1}) {name}" if is_new else f"({number + 1})"

    def file_and_function(index: int, prefixes: tuple[str, str]) -> str:
        stack = contexts[index].stack
        file = short("file", stack[0] % 300, f"Objects/part{stack[0] % 300}.c")
        function = short("function", index, "'".join(names[caller] for caller in stack))
        return f"{prefixes[0]}={file}\n{prefixes[1]}={function}\n"

    with path.open("w", encoding="utf-8") as out:
        out.write("# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\npid: 100\ncmd: python3 -c pass\n")
        out.write(f"part: 1\n\npositions: instr line\nevents: Ir\nsummary: {contexts[0].inclusive}\n\n")
        out.write("ob=(1) /usr/bin/python3\n")
        for index, context in enumerate(contexts):
            function, cost = context.stack[0], f" {context.repeats}\n"
            out.write(file_and_function(index, ("fl", "fn")))
            out.write(f"{0x500000 + 208 * function:#x} {200 if function % 8 == 0 else 0}{cost}")
            out.write(cost.join(bodies[function]) + cost)
            for callee in context.callees:
                total = contexts[callee].inclusive
                for part in [total // 2, total - total // 2] if rng.random() < 0.38 else [total]:
                    out.write(f"{file_and_function(callee, ('cfi', 'cfn'))}calls=1 +64 *\n* * {part}\n")
            out.write("\n")
        out.write(f"totals: {contexts[0].inclusive}\n")
