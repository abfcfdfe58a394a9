"""cvc5 as a program: its options are NAME=VALUE arguments, and its script is standard input."""

import sys

if __name__ == "__main__":
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    for option in sys.argv[1:]:
        solver.setOption(*option.split("="))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, sys.stdin.buffer.read().decode(), "proof")
    while not (command := parser.nextCommand()).isNull():
        print(command.invoke(solver, parser.getSymbolManager()))
