"""RoseStacker and WildStacker, by looking at every other item."""

from tests.reference.geometry import cell_of
from tests.reference.servers import plugin_cap

PICKUP_DELAYS_MAX = {"rosestacker": 40, "wildstacker": 32766}
JOIN_DELAY = 5


class Plugin:
    def __init__(self, world):
        self.world = world
        self.places = {}  # by id, of the items that it knows: where each last looked
        self.joins = []

    def postpone(self, this, other):
        self.joins.append((self.world.now + JOIN_DELAY, this, other))

    def tick(self):
        world, rules = self.world, self.world.rules
        if rules["server"] not in PICKUP_DELAYS_MAX:
            return
        is_rose = rules["server"] == "rosestacker"
        for due, this, other in self.joins:
            if due == world.now and self._fit(this, other):
                self._stack(this, other)
        for item in list(world.items.values()):
            if item.id not in self.places:
                looks = rules["stack_on_spawn"] or not is_rose
                self.places[item.id] = item.position if looks else None
                if looks:
                    self._look(item, [each for each in world.items.values() if each.id < item.id])
        if rules["stack_interval"] and world.now % rules["stack_interval"] == 0:
            for item in list(world.items.values()):
                if not is_rose or self.places[item.id] != item.position:
                    self.places[item.id] = item.position
                    self._look(item, list(world.items.values()))

    def _look(self, this, others):
        holder = this
        for other in others:
            if other is not this and self._near(this, other) and self._fit(holder, other):
                holder = self._stack(holder, other)
                if self.world.rules["server"] == "wildstacker":
                    return

    def _near(self, this, other):
        rules = self.world.rules
        here, there, radius = this.position, other.position, rules["merge_radius"]
        if rules["server"] == "wildstacker":
            here, there = cell_of(here), cell_of(there)
            radius = rules["merge_radius_by_item"].get(this.kind.item, radius)
            if radius == 0:
                return False
        return all(abs(a - b) <= radius for a, b in zip(here, there, strict=True))

    def _fit(self, this, other):
        rules = self.world.rules
        return (
            not (this.gone or other.gone)
            and this.kind == other.kind
            and max(this.pickup_delay, other.pickup_delay) <= PICKUP_DELAYS_MAX[rules["server"]]
            and this.count + other.count <= plugin_cap(rules, this)
        )

    def _stack(self, this, other):
        world, rules = self.world, self.world.rules
        rank = {
            "larger": lambda item: (item.count, -item.id),
            "seeker": lambda item: item is this,
            "newer": lambda item: item.id,
            "older": lambda item: -item.id,
        }
        giver, taker = sorted((this, other), key=rank[rules["merge_survivor"]])
        for gauge in world.gauges:
            gauge.note_merge(giver, taker, giver.count)
        taker.count += giver.count
        world.take(giver, giver.count)
        world.merges += 1
        if rules["server"] == "rosestacker":
            taker.pickup_delay = max(taker.pickup_delay, giver.pickup_delay)
            taker.age = 1 if rules["merge_resets_age"] else taker.age
        return taker
