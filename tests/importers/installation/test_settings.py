import pytest

from clumpsim import scenario
from clumpsim.core.errors import InputError
from clumpsim.importers.installation.detected import Origin
from scripts.make_examples import Byte, write_nbt
from tests.importers.installation.support import detect, paper, radius, spigot, world, write, zipped

SPIGOT = """\
# A comment, in a café
world-settings:
  default:
    merge-radius:
      item: 3.5 # blocks
    ticks-per: {hopper-transfer: 4, hopper-check: 8}
    item-despawn-rate: 1200
    hopper-amount: 3
"""


def test_each_key_sets_its_rule(tmp_path):
    settings = {
        "entities": {
            "behavior": {"only-merge-items-horizontally": True},
            "spawning": {"alt-item-despawn-rate": {"enabled": True, "items": {"dirt": 300}}},
        },
        "fixes": {"fix-items-merging-through-walls": True},
        "hopper": {"cooldown-when-full": False},
    }
    server = detect(write(tmp_path, {"spigot.yml": SPIGOT} | paper(settings=settings)))
    assert (server.name, server.version, server.has_world) == ("paper", "1.21.8", False)
    assert server.rules == {
        "merge_radius": 3.5,
        "despawn_ticks": 1200,
        "hopper_transfer": 4,
        "hopper_check": 8,
        "hopper_amount": 3,
        "hopper_cooldown_when_full": False,
        "merge_horizontally_only": True,
        "merge_through_walls": False,
        "despawn_ticks_by_item": {"minecraft:dirt": 300},
    }
    keys = ("world-settings", "default", "merge-radius", "item")
    assert server.origins["merge_radius"] == Origin("spigot.yml", keys, "3.5", 5)


def test_an_absent_key_has_a_place_to_go(tmp_path):
    server = detect(write(tmp_path, paper()))
    assert not server.rules and any("no spigot.yml" in note for note in server.notes)
    assert server.origins["merge_through_walls"] == Origin(
        "config/paper-world-defaults.yml", ("fixes", "fix-items-merging-through-walls")
    )


@pytest.mark.parametrize(
    ("version", "rules"),
    [
        ("1.20.4", {"merge_survivor": "seeker", "merge_radius": 2.5}),
        ("1.21.4", {"merge_survivor": "seeker"}),
        ("1.21.5", {}),
        ("1.21.11", {}),
        ("26.1", {}),
    ],
)
def test_what_the_version_decides(tmp_path, version, rules):
    assert detect(write(tmp_path, paper(version))).rules == rules


def test_the_software_is_told_by_its_files(tmp_path):
    assert detect(write(tmp_path, {"server.properties": ""})).name == "vanilla"
    assert detect(write(tmp_path, spigot())).name == "spigot"
    server = detect(write(tmp_path, {"purpur.yml": ""}))
    assert (server.name, server.software) == ("paper", "Purpur")


def test_each_of_bukkits_worlds_has_its_own_settings(tmp_path):
    for name, inside in (("home", "."), ("home_nether", "DIM-1"), ("home_the_end", "DIM1")):
        world(tmp_path / name, inside)
    walls = {"fixes": {"fix-items-merging-through-walls": True}}
    write(tmp_path, spigot(default=radius(1), home=radius(2), home_nether=radius(3)) | paper())
    write(tmp_path, {"server.properties": "level-name=home", "home_nether/paper-world.yml": walls})
    found = {name: detect(tmp_path, name) for name in ("overworld", "nether", "end")}
    assert [server.rules["merge_radius"] for server in found.values()] == [2, 3, 1]
    assert [name for name in found if "merge_through_walls" in found[name].rules] == ["nether"]
    assert found["nether"].origins["merge_radius"].keys[1] == "home_nether"
    assert found["nether"].origins["merge_through_walls"].file == "home_nether/paper-world.yml"
    assert (
        detect(tmp_path / "home_nether") == detect(tmp_path / "home", "nether") == found["nether"]
    )


def test_a_dimensions_folder_has_its_own_settings(tmp_path):
    def rates(**items):
        return {"entities": {"spawning": {"alt-item-despawn-rate": items}}}

    nether = "world/dimensions/minecraft/the_nether"
    world(tmp_path / "world", "dimensions/minecraft/overworld")
    world(tmp_path / "world", nether.removeprefix("world/"))
    write(tmp_path, paper("26.1", rates(enabled=False, items={"dirt": 300, "sand": 300})))
    write(tmp_path, {f"{nether}/paper-world.yml": rates(enabled=True, items={"sand": 100})})
    assert detect(tmp_path).rules == {}
    table = detect(tmp_path, "nether").rules["despawn_ticks_by_item"]
    assert table == {"minecraft:dirt": 300, "minecraft:sand": 100}


def test_the_old_paper_yml(tmp_path):
    default = {
        "fix-items-merging-through-walls": True,
        "alt-item-despawn-rate": {"enabled": True, "items": {"COBBLESTONE": 300}},
        "use-faster-eigencraft-redstone": True,
    }
    worlds = {"default": default, "world": {"hopper": {"cooldown-when-full": False}}}
    server = detect(write(tmp_path, {"paper.yml": {"world-settings": worlds}}))
    assert server.rules["despawn_ticks_by_item"] == {"minecraft:cobblestone": 300}
    assert not server.rules["merge_through_walls"] and not server.rules["hopper_cooldown_when_full"]
    assert server.rules["merge_survivor"] == "seeker"
    assert "merge_horizontally_only" not in server.origins
    assert any("EIGENCRAFT" in note for note in server.notes)


def test_an_old_paper_is_not_offered_keys_that_it_lacks(tmp_path):
    def read(config_version, **default):
        old = {"config-version": config_version, "world-settings": {"default": default}}
        waits = spigot(default={"ticks-per": {"hopper-check": 8}})
        return detect(write(tmp_path, {"paper.yml": old} | waits))

    keys = {"merge_through_walls", "hopper_cooldown_when_full", "hopper_check"}
    server = read(9, **{"use-hopper-check": False})
    assert keys.isdisjoint(server.origins) and "hopper_check" not in server.rules
    assert (server.rules["hopper_cooldown_when_full"], server.rules["merge_radius"]) == (False, 2.5)
    assert keys - read(20).origins.keys() == {"merge_through_walls"}
    server = read(24, hopper={"ignore-occluding-blocks": True})
    assert keys <= server.origins.keys() and "ignore-occluding-blocks" in server.notes[-2]


def test_what_cannot_be_honoured_is_named(tmp_path):
    default = {"entity-activation-range": {"misc": 8}, "hopper-amount": 128}
    settings = {"misc": {"redstone-implementation": "ALTERNATE_CURRENT"}}
    plugins = {"plugins/Chunky-Bukkit-1.4.jar": "", "plugins/EpicHoppers v5.jar": ""}
    server = detect(write(tmp_path, spigot(default=default) | paper(settings=settings) | plugins))
    notes = "\n".join(server.notes)
    for words in ("misc is 8", "is 128, and runs as 64", "ALTERNATE_CURRENT"):
        assert words in notes
    assert ": EpicHoppers, Chunky-Bukkit\n" in notes


def test_the_worlds_name_and_container_are_followed(tmp_path):
    world(tmp_path / "worlds" / "Wörld 2")
    files = {"bukkit.yml": {"settings": {"world-container": "worlds"}}}
    files["server.properties"] = "#level-name=old\r\nlevel-name = W\\u00F6rld 2\r\n"
    write(tmp_path, files | spigot(**{"Wörld 2": radius(4)}))
    assert detect(tmp_path).has_world and detect(tmp_path).rules == {"merge_radius": 4}
    assert detect(tmp_path / "worlds" / "Wörld 2") == detect(tmp_path)
    with pytest.raises(InputError, match="its world lies outside it"):
        detect(write(tmp_path, {"server.properties": "level-name=../../other"}))


def test_a_linked_world_goes_by_the_links_name(tmp_path):
    server = write(tmp_path / "server", spigot(world=radius(4)))
    (server / "world").symlink_to(world(tmp_path / "disk" / "other"))
    assert detect(server).rules == detect(server / "world").rules == {"merge_radius": 4}


def test_a_save_alone_shows_its_server(tmp_path):
    level = {"Bukkit.Version": "Paper/git-Paper-201/1.19.2", "Version": {"Name": "1.19.2"}}
    server = detect(world(tmp_path / "a" / "b", **level))
    assert (server.name, server.version) == ("paper", "1.19.2")
    assert detect(world(tmp_path / "a" / "c", ServerBrands=["Paper", "vanilla"])).name == "vanilla"


@pytest.mark.parametrize(
    ("jar", "release", "rules"),
    [
        ("item-clumps-1.0.28+26.2.jar", "1.0.28", {}),
        ("item_clumps-1.21.11-1.0.25.jar", "1.0.25", {"merge_height": 0}),
        ("ItemClumps-1.0.9.jar", "1.0.9", {"merge_height": 0, "partial_merge_timers": False}),
    ],
)
def test_the_mods_release_and_game_rules(tmp_path, jar, release, rules):
    write(tmp_path, {"server.properties": "", f"mods/{jar}": ""})
    saved = {"item_clumps:merge_radius": 3, "item_clumps:render_labels": Byte(0), "pvp": Byte(1)}
    write_nbt(world(tmp_path / "world") / "data/minecraft/game_rules.dat", {"data": saved})
    server = detect(tmp_path)
    assert (server.name, server.mod_release, server.notes) == ("item_clumps", release, ())
    assert server.rules == {"merge_radius": 3, "render_labels": False, **rules}
    assert server.origins["render_labels"].text == "false"
    assert server.origins["max_clump_size"].is_game_rule


def test_the_mods_own_file_gives_the_rules_that_a_save_lacks(tmp_path):
    own = '{\n\t"configVersion": 1, "mergeRadius": 4, "maxClumpSize": 99, "renderLabels": false}'
    folder = write(tmp_path / "server", {"server.properties": "", "config/item-clumps.json": own})
    world(folder / "world", GameRules={"item_clumps:merge_radius": "2"})
    server = detect(zipped(folder, tmp_path / "server.zip"))
    assert server.rules == {"merge_radius": 2, "max_clump_size": 99, "render_labels": False}
    assert server.origins["max_clump_size"].is_game_rule
    server = detect(write(folder, {"mods/stack-size-adjuster-1.4.0.jar": ""}))
    assert "max_clump_size" not in server.origins and "Stack Size Adjuster" in server.notes[1]
    for text, cause in (
        ('{\n"a": 1,,}', "json:2: "),
        ('{"maxClumpSize": []}', "maxClumpSize must"),
    ):
        with pytest.raises(InputError, match=cause):
            detect(write(folder, {"config/item-clumps.json": text}))


def test_game_rules_in_level_dat(tmp_path):
    server = detect(world(tmp_path / "a" / "b", GameRules={"item_clumps:max_clump_size": "99"}))
    assert (server.name, server.rules) == ("item_clumps", {"max_clump_size": 99})


@pytest.mark.parametrize(
    "content",
    [
        SPIGOT.replace("\n", "\r\n").encode("utf-8-sig"),
        SPIGOT.encode("cp1252"),
        b"world-settings:\n  default:\n    merge-radius.item: 3.5",
        b"a: &a {item: 3.5}\nworld-settings: {default: {merge-radius: {<<: *a}}}",
        b"world-settings: {default: {merge-radius: {item: 1, item: 3.50}}, world: ~}",
    ],
)
def test_other_ways_to_write_it(tmp_path, content):
    (tmp_path / "Spigot.YML").write_bytes(content)
    assert detect(tmp_path).rules["merge_radius"] == 3.5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SPIGOT.replace("3.5", "3,5"), r"spigot.yml:5: .*merge-radius.item must be a number"),
        (SPIGOT.replace("3.5", "'3.5'"), "spigot.yml:5: .* is in quotes"),
        (SPIGOT.replace("      item", "\titem"), "spigot.yml:5: .*not tabs"),
        ("a: " + "[" * 100 + "]" * 100, "nested more than 64"),
        ("#" * (2**22 + 1), "4 MiB at most"),
        ("just words", "holds no keys"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        detect(write(tmp_path, {"spigot.yml": text}))


def test_real_servers(samples):
    tuned = scenario.load(samples / "servers" / "tuned")
    rules = tuned.start_rules
    assert (rules["server"], rules["merge_radius"], rules["hopper_check"]) == ("paper", 3.5, 8)
    assert rules["despawn_ticks_by_item"]["minecraft:scaffolding"] == 600
    assert tuned.server.origins["merge_radius"].line == 140
    old = detect(samples / "servers" / "paper-1.19.2")
    assert (old.name, old.version, old.plugins) == ("rosestacker", "1.19.2", ("RoseStacker",))
    rules = ("merge_radius", "server_merge_radius", "max_clump_size")
    assert [old.rules[name] for name in rules] == [5, 2.5, 10**6]
