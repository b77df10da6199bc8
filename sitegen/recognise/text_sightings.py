"""What reading a video gives: each line of text, with its time and its place."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Box:
    """A rectangle, in shares of the picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def shared(self, other: "Box") -> float:
        """The area that lies in both."""
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(0, width) * max(0, height)

    def meets(self, other: "Box") -> bool:
        """Whether they could hold the same line, or one a part of the other's."""
        is_as_high = self.height < 2.2 * other.height and other.height < 2.2 * self.height
        return is_as_high and self.shared(other) > 0.6 * min(self.area, other.area)


@dataclass(frozen=True)
class Sighting:
    """One reading of a line. It came on screen after `start`, and had left by `end`."""

    start: float
    end: float
    text: str
    confidence: float
    box: Box
    seen: float
    """When it was first read, and so when it was at `box`."""
    seconds: int = 1
    """In how many of the pictures, a second apart, it was found."""
    outlasted: int = 0
    """In how many of those the rest of the picture had changed."""
    fall: float = 0.0
    """Its speed down the picture, in heights a second. Credits rise."""
    plain: bool = False
    """Whether the picture held little but text."""

    @property
    def is_firm(self) -> bool:
        """Whether it was read surely, and stayed as it was."""
        return self.seconds > 1 and self.confidence >= 0.98

    def box_at(self, time: float) -> Box:
        return self.box.moved(0, self.fall * (time - self.seen))
