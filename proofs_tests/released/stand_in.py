"""A program for `conform` to judge: `stand_in.py ROLE FILE CASE [ADAPTER ...]`.

- `record` passes each case to the adapter, and adds the exchange to FILE.
- `replay` is the released implementation. It asks and answers what FILE says that it did.
- `relay` gives the adapter the released input, and lets through only released questions and keys.

It gives up on a case by calling it unsupported, and says why on standard error.
"""

import json
import subprocess
import sys
from pathlib import Path


class Changed(Exception):
    pass


def receive(stream=sys.stdin):
    return json.loads(stream.readline() or sys.exit())


def send(message, stream=sys.stdout):
    print(json.dumps(message), file=stream, flush=True)


def require_unchanged(released, current):
    """Both sides ignore unknown keys, so a message may gain some."""
    if changed := [key for key, value in released.items() if current.get(key, ...) != value]:
        raise Changed(f"{', '.join(changed)} changed: {released} has become {current}")


def replay(opening, exchange):
    require_unchanged(exchange["input"], opening)
    for question, answer in exchange["transcript"]:
        send(question)
        require_unchanged({"answer": answer}, receive())
    return exchange["result"]


def converse(adapter, opening, allow):
    send(opening, adapter.stdin)
    transcript = []
    while "ask" in (message := receive(adapter.stdout)):
        allow(message)
        send(message)
        send(reply := receive(), adapter.stdin)
        transcript.append([message, reply["answer"]])
    return {"input": opening, "transcript": transcript, "result": message.get("result", {})}


def relay(opening, exchange, adapter, questions):
    def allow(question):
        if not any(keys <= question.keys() for keys in questions.get(question["ask"], ())):
            raise Changed(f"the adapter asked {question}, which the release could not answer")

    require_unchanged(exchange["input"], opening)
    result = converse(adapter, exchange["input"], allow)["result"]
    if lost := exchange["result"].keys() - result.keys():
        raise Changed(f"the adapter's result lacks {', '.join(lost)}")
    return result


def main(role, file, case, *command):
    cases = json.loads(Path(file).read_text(encoding="utf-8"))
    exchanges, questions = cases.setdefault(case, {}), {}
    for exchange in (each for tasks in cases.values() for each in tasks.values()):
        for question, _ in exchange["transcript"]:
            questions.setdefault(question["ask"], []).append(question.keys())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    adapter = command and subprocess.Popen(command, **pipes)
    while opening := receive():
        task = opening["task"]
        try:
            if role == "record":
                exchanges[task] = converse(adapter, opening, lambda question: None)
                Path(file).write_text(json.dumps(cases), encoding="utf-8")
                send({"result": exchanges[task]["result"]})
            elif role == "replay":
                send({"result": replay(opening, exchanges[task])})
            else:
                send({"result": relay(opening, exchanges[task], adapter, questions)})
        except Changed as change:
            print(change, file=sys.stderr, flush=True)
            send({"unsupported": True})


if __name__ == "__main__":
    main(*sys.argv[1:])
