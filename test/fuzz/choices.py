"""Seeded choices among named constructs, any of which a user may leave out."""

import random


class Catalogue:
    """Constructs by group, with their weights. The essential ones cannot be left out."""

    def __init__(self, groups, essential):
        self.groups, self.essential = groups, essential

    def expand(self, names):
        """The constructs that a list of construct and group names leaves out."""
        constructs = set()
        for name in names:
            if name in self.essential:
                raise ValueError(f"the generator cannot do without '{name}'")
            if name not in self.groups and not any(name in group for group in self.groups.values()):
                raise ValueError(f"'{name}' is no construct or group; --help lists them")
            constructs.update(self.groups.get(name, [name]))
        return frozenset(constructs - self.essential)


class Choices:
    def __init__(self, catalogue, seed, without):
        self.random = random.Random(seed)
        self.groups, self.without = catalogue.groups, without
        self.constructs = set()

    def chance(self, probability):
        return self.random.random() < probability

    def choice(self, *options):
        return self.random.choice(options)

    def pick(self, group, among=None, but=()):
        """Choose a construct and record its use. None if all are left out."""
        names = [name for name in self.groups[group] if name not in self.without
                 and name not in but and (among is None or name in among)]
        if not names:
            return None
        name, = self.random.choices(names, [self.groups[group][name] for name in names])
        self.constructs.add(name)
        return name

    def maybe(self, probability, group, among=None, but=()):
        return self.pick(group, among, but) if self.chance(probability) else None

    def uses(self, construct, probability):
        if construct in self.without or not self.chance(probability):
            return False
        self.constructs.add(construct)
        return True
