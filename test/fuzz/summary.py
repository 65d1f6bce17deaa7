"""The share of kernels that ran on the device, and why the others did not."""


def percent_offloaded(verdicts):
    return 100 * sum(verdict.is_offloaded for verdict in verdicts) / len(verdicts)


def kernels_by_reason(verdicts):
    """The numbers of the kernels that stayed on the host, commonest reason first."""
    numbers = {}
    for verdict in verdicts:
        if not verdict.is_offloaded:
            for reason in sorted(verdict.refusals) or ["failed" if verdict.faults else "no reason"]:
                numbers.setdefault(reason, []).append(verdict.number)
    return dict(sorted(numbers.items(), key=lambda entry: -len(entry[1])))


def print_shares(verdicts, groups, noun):
    reasons = kernels_by_reason(verdicts)
    label = {reason: f"R{rank}" for rank, reason in enumerate(reasons, 1)}
    print(f"{'construct':22}{noun + 's':>8}{'offloaded':>11}  commonest reasons")
    for group, constructs in groups.items():
        if any(verdict.constructs & constructs.keys() for verdict in verdicts):
            print(group)
        for construct in constructs:
            having = [verdict for verdict in verdicts if construct in verdict.constructs]
            if having:
                commonest = ", ".join(f"{label[reason]} ({len(numbers)})" for reason, numbers
                                      in list(kernels_by_reason(having).items())[:3])
                print(f"  {construct:20}{len(having):8}{percent_offloaded(having):10.1f}%"
                      f"  {commonest}".rstrip())
    print()
    for reason, numbers in reasons.items():
        print(f"{label[reason]:>4}{len(numbers):6}  {reason}"
              f" (as in {noun} {', '.join(map(str, numbers[:3]))})")
