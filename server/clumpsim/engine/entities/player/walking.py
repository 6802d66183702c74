"""Where a player looks and heads, and its moving in one tick."""

from clumpsim.core import trig
from clumpsim.core.geometry import Vector
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.entities.player import body
from clumpsim.engine.entities.player.records import NOT_AT_REST, STANDING, PlayerRow
from clumpsim.jit import helper, kernel

ARRIVAL_DISTANCE = 0.5

for _function in (trig.angle_degrees, trig.sine_and_cosine, trig.shifted_sine, trig.polynomial):
    helper(_function)


@kernel("players")
def direction(yaw: float, pitch: float) -> Vector:
    """The unit vector of a look. Yaw 0 is south and 90 west; pitch -90 is up."""
    yaw_sine, yaw_cosine = trig.sine_and_cosine(yaw)
    pitch_sine, level = trig.sine_and_cosine(pitch)
    return (0.0 - level * yaw_sine, 0.0 - pitch_sine, 0.0 + level * yaw_cosine)


@helper
def wrapped(yaw: float) -> float:
    """From -180 to under 180."""
    yaw %= 360.0
    return yaw - 360 if yaw >= 180 else yaw


@helper
def course_of(player: PlayerRow) -> float:
    """The yaw of the way that it walks."""
    return float(player.yaw + max(player.gait, 0.0))


@kernel("players", fixed=True)
def walk(terrain: Terrain, player: PlayerRow) -> None:
    if player.waypoints:
        _steer(terrain, player)
    before = (player.x, player.y, player.z, player.vx, player.vy, player.vz)
    contacts = (player.on_ground, player.against_wall)
    east, _, south = (0.0, 0.0, 0.0) if player.gait == STANDING else direction(course_of(player), 0)
    body.advance(terrain, player, east, south)
    unchanged = before == (player.x, player.y, player.z, player.vx, player.vy, player.vz)
    unchanged &= contacts == (player.on_ground, player.against_wall)
    player.at_rest = terrain.revision if unchanged and player.gait == STANDING else NOT_AT_REST


@helper
def _steer(terrain: Terrain, player: PlayerRow) -> None:
    east = player.route[player.next_waypoint, 0] - player.x
    south = player.route[player.next_waypoint, 1] - player.z
    if east * east + south * south > ARRIVAL_DISTANCE * ARRIVAL_DISTANCE:
        player.yaw = wrapped(trig.angle_degrees(-east, south))
        if player.against_wall:
            body.jump(terrain, player)
    elif player.waypoints == 1:
        player.gait, player.waypoints = STANDING, 0
    else:
        player.next_waypoint = (player.next_waypoint + 1) % player.waypoints
