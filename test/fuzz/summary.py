"""The share of kernels that ran on the device, and why the others did not."""


def percent(verdicts, quality):
    """The share for which `is_{quality}` holds."""
    return 100 * sum(getattr(verdict, f"is_{quality}") for verdict in verdicts) / len(verdicts)


def kernels_by_reason(verdicts):
    """The numbers of the kernels that stayed on the host, commonest reason first."""
    numbers = {}
    for verdict in verdicts:
        if not verdict.is_offloaded:
            for reason in sorted(verdict.refusals) or ["failed" if verdict.faults else "no reason"]:
                numbers.setdefault(reason, []).append(verdict.number)
    return dict(sorted(numbers.items(), key=lambda entry: -len(entry[1])))


def print_shares(verdicts, groups, noun, qualities=("offloaded",)):
    reasons = kernels_by_reason(verdicts)
    label = {reason: f"R{rank}" for rank, reason in enumerate(reasons, 1)}
    headings = "".join(f"{quality:>11}" for quality in qualities)
    print(f"{'construct':22}{noun + 's':>8}{headings}  commonest reasons")
    for group, constructs in groups.items():
        if any(verdict.constructs & constructs.keys() for verdict in verdicts):
            print(group)
        for construct in constructs:
            having = [verdict for verdict in verdicts if construct in verdict.constructs]
            if having:
                commonest = ", ".join(f"{label[reason]} ({len(numbers)})" for reason, numbers
                                      in list(kernels_by_reason(having).items())[:3])
                shares = "".join(f"{percent(having, quality):10.1f}%" for quality in qualities)
                print(f"  {construct:20}{len(having):8}{shares}  {commonest}".rstrip())
    print()
    for reason, numbers in reasons.items():
        print(f"{label[reason]:>4}{len(numbers):6}  {reason}"
              f" (as in {noun} {', '.join(map(str, numbers[:3]))})")
