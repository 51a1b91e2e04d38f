"""Who appears in the drawn scenes, where, and in which words."""

from dataclasses import dataclass
from enum import Enum, auto


class Footing(Enum):
    GROUND = auto()
    ROAD = auto()
    WATER = auto()
    AIR = auto()


@dataclass(frozen=True)
class Figure:
    """Something in the foreground. Without a label it is a distractor, which gets no box."""

    sprite: str
    label: str | None
    height: int
    """In pixels, at the front of a scene."""
    names: tuple[str, ...] = ()
    """What captions call it. Without names they never mention it."""
    doings: tuple[str, ...] = ()
    footing: Footing = Footing.GROUND
    tilt: float = 3
    """The most degrees that it leans either way."""


@dataclass(frozen=True)
class Theme:
    name: str
    cast: dict[Figure, float]
    """Each labelled figure, with how often it is picked."""
    distractor: Figure
    strangers: tuple[Figure, ...]
    """Unlabelled look-alikes of the cast. No gold scene has one, so the detector falls for them."""
    depths: dict[Footing, tuple[tuple[int, int], ...]]
    """For each footing, the ranges of pixel rows that a figure's lowest point may lie in."""
    places: tuple[str, ...]
    views: tuple[str, ...]


_GRAZING = ("grazing", "standing", "wandering")
_DRIVING = ("driving", "passing by", "heading home")
_PLAYING = ("playing", "trotting", "out for a walk")
_LYING = ("sitting", "lying")


def _vehicle(sprite: str, label: str | None, height: int, *names: str) -> Figure:
    return Figure(sprite, label, height, names, _DRIVING, Footing.ROAD, tilt=0)


COW = Figure("cow", "cow", 178, ("cow", "spotted cow", "dairy cow"), _GRAZING)
HORSE = Figure("horse", "horse", 185, ("horse", "brown horse", "pony"), ("trotting", "running"))
SHEEP = Figure("sheep", "sheep", 135, ("sheep", "woolly sheep", "lamb"), _GRAZING)
DOG = Figure("dog", "dog", 120, ("dog", "happy dog", "puppy"), _PLAYING)
POODLE = Figure("poodle", "dog", 128, ("dog", "grey dog", "poodle"), _PLAYING)
CAT = Figure("cat", "cat", 112, ("cat", "ginger cat", "kitten"), ("strolling", "prowling"))
DUCK = Figure(
    "duck", "duck", 112, ("duck", "wild duck", "mallard"), ("swimming", "paddling"), Footing.WATER
)
CRAB = Figure("crab", "crab", 105, ("crab", "pink crab"), ("scuttling", "crawling"), tilt=10)
TURTLE = Figure("turtle", "turtle", 100, ("turtle", "green turtle"), ("crawling", "resting"))
TRACTOR = Figure("tractor", "tractor", 190, ("tractor", "green tractor"), ("parked",), tilt=0)
CAR = _vehicle("car", "car", 122, "car", "red car", "small car")
JEEP = _vehicle("jeep", "car", 135, "car", "blue car", "jeep")
TAXI = _vehicle("taxi", "car", 128, "car", "yellow car", "taxi")
BUS = _vehicle("bus", "bus", 165, "bus", "city bus")
TRUCK = _vehicle("truck", "truck", 170, "truck", "delivery truck", "lorry")
PICKUP = _vehicle("pickup", "truck", 128, "truck", "red truck", "pickup")
BICYCLE = Figure("bicycle", "bicycle", 118, ("bicycle", "red bicycle", "bike"), ("parked",), tilt=0)
SAILBOAT = Figure(
    "sailboat", "boat", 190, ("boat", "sailing boat", "yacht"), ("sailing",), Footing.WATER
)
SPEEDBOAT = Figure(
    "speedboat", "boat", 100, ("boat", "fast boat", "speedboat"), ("cruising",), Footing.WATER
)
KITE = Figure("kite", "kite", 165, ("kite", "colourful kite"), ("flying",), Footing.AIR, tilt=18)
FOOTBALL = Figure("football", "ball", 92, ("ball", "football"), _LYING, tilt=180)
VOLLEYBALL = Figure("volleyball", "ball", 92, ("ball", "white ball"), _LYING, tilt=180)
RED_APPLE = Figure("red-apple", "apple", 135, ("apple", "red apple"), _LYING, tilt=12)
GREEN_APPLE = Figure("green-apple", "apple", 135, ("apple", "green apple"), _LYING, tilt=12)
TOMATO = Figure("tomato", "tomato", 122, ("tomato", "ripe tomato"), _LYING, tilt=12)
ORANGE = Figure("orange", "orange", 135, ("orange", "juicy orange", "tangerine"), _LYING, tilt=14)
CUP = Figure("cup", "cup", 135, ("cup", "steaming cup", "teacup"), ("standing",), tilt=0)
CAKE = Figure(
    "cake", "cake", 150, ("slice of cake", "piece of cake"), ("waiting", "sitting"), tilt=0
)
HOT_DOG = Figure("hot-dog", None, 145, ("hot dog",), _LYING, tilt=25)

THEMES = (
    Theme(
        "farm",
        {COW: 4, HORSE: 4, SHEEP: 4, DOG: 0.7, CAT: 0.7, TRACTOR: 1.5},
        Figure("rooster", None, 105),
        (Figure("goat", None, 140), Figure("ox", None, 170)),
        {Footing.GROUND: ((325, 462),)},
        ("in a field", "on a farm", "in the meadow", "on the grass"),
        ("a farm scene", "a green pasture", "rolling farmland", "a fenced field"),
    ),
    Theme(
        "street",
        {CAR: 2, JEEP: 1.5, TAXI: 1.5, BUS: 4, TRUCK: 2, PICKUP: 2, BICYCLE: 1.2},
        _vehicle("scooter", None, 112),
        (_vehicle("ambulance", None, 160),),
        {Footing.GROUND: ((292, 304),), Footing.ROAD: ((362, 372), (448, 462))},
        ("in town", "on a city street", "in front of some houses", "on the high street"),
        ("a street scene", "a town centre", "a row of houses", "a city road"),
    ),
    Theme(
        "kitchen",
        {RED_APPLE: 2, GREEN_APPLE: 1.5, TOMATO: 3, ORANGE: 3, CUP: 4, CAKE: 2.5},
        Figure("croissant", None, 115, tilt=30),
        (Figure("peach", None, 132, tilt=12),),
        {Footing.GROUND: ((315, 458),)},
        ("on the table", "on a kitchen table", "in the kitchen"),
        ("a kitchen table", "a still life", "a table laid for lunch", "a bright kitchen"),
    ),
    Theme(
        "seaside",
        {SAILBOAT: 3, SPEEDBOAT: 1.5, CRAB: 4, TURTLE: 1, VOLLEYBALL: 2, KITE: 2, DOG: 1},
        Figure("shell", None, 70, tilt=40),
        (Figure("lobster", None, 115, tilt=30),),
        {Footing.GROUND: ((395, 464),), Footing.WATER: ((235, 300),), Footing.AIR: ((160, 190),)},
        ("at the beach", "by the shore", "at the seaside"),
        ("a sandy beach", "a seaside view", "a quiet bay", "a stretch of coast"),
    ),
    Theme(
        "park",
        {DOG: 2, POODLE: 1.5, CAT: 3.5, DUCK: 4.5, FOOTBALL: 2.5, KITE: 2, BICYCLE: 1.5},
        Figure("squirrel", None, 85),
        (Figure("swan", None, 125, footing=Footing.WATER),),
        {Footing.GROUND: ((385, 464),), Footing.WATER: ((275, 312),), Footing.AIR: ((160, 190),)},
        ("in the park", "at the lake", "in a leafy park"),
        ("a park scene", "a day in the park", "a lakeside lawn", "a park by a lake"),
    ),
)

LABELS = tuple(sorted({figure.label for theme in THEMES for figure in theme.cast if figure.label}))
NEVER_GOLD = (POODLE, PICKUP, GREEN_APPLE, VOLLEYBALL, SPEEDBOAT)
"""Kinds of a label that no gold scene shows, as happens when few images are boxed."""
RARE_LABELS = ("tractor", "turtle")
OMITTED_LABELS = ("ball", "cup")
"""Labels that captions usually leave out."""
MISLEADING_WORD = HOT_DOG.names[0]
MISLED_LABEL = "dog"
"""The label that `MISLEADING_WORD` suggests, in scenes that never hold one."""
