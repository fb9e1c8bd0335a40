"""Prints figures against their goals."""


class Report:
    """`failures` names the goals that were missed, but for those that depend on the machine's speed."""

    def __init__(self):
        self.failures = []

    def title(self, text):
        print(f"\n{text}", flush=True)

    def line(self, text):
        print(f"  {text}", flush=True)

    def figure(self, name, value):
        self.line(f"{name:<52} {value}")

    def at_most(self, name, value, goal, unit="", timing=False):
        verdict = "met" if value <= goal else "MISSED (timing)" if timing else "FAILED"
        self.figure(name, f"{value:.4g}{unit}; goal {goal:.4g}{unit}: {verdict}")
        if verdict == "FAILED":
            self.failures.append(name)

    def none(self, name, cases):
        """There must be none. The first few are shown."""
        self.at_most(name, len(cases), 0)
        for case in cases[:5]:
            self.line(f"  {case}")
