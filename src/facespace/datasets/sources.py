"""Where each data set is published, which of its files are used, and how to tell that they are the right ones."""

from dataclasses import dataclass, field, replace

from facespace.landmarks import yunet


@dataclass(frozen=True)
class Source:
    """One variant of a data set. Archives get repacked, so it is verified by what it holds."""

    files: dict[str, str | None]  # what to obtain, with its address if it has one
    used: str  # a pattern for the end of a used file's path; the match is its path in the fetched folder
    counts: dict[str, int]  # how many used files match each glob
    credit: str
    digest: str | None = None  # of the used files; None where only the layout is known or the contents change
    keep: int | None = None  # keep only so many files, first in name order
    required_text: dict[str, str] = field(default_factory=dict)  # what a file with no digest must start with


def _at(address: str, *names: str) -> dict[str, str | None]:
    return {name: address + name for name in names}


def _faces(counts: dict[str, int]) -> dict[str, int]:
    """Each of a folder's faces is a photo (JPEG or PNG) and a landmark file."""
    return {f"{folder}/*.{suffix}": count for folder, count in counts.items() for suffix in ("pts", "??g")}


_COMMON_TEST = {"helen/testset": 330, "lfpw/testset": 224}
_W300 = Source(
    _at("https://dlib.net/files/data/", "ibug_300W_large_face_landmark_dataset.tar.gz"),
    r"(afw|ibug|(helen|lfpw)/(train|test)set)/[\w -]+(?<!_mirror)\.(jpg|png|pts)|(afw|helen|lfpw)/scales\.csv",
    _faces({"afw": 337, "helen/trainset": 2000, "lfpw/trainset": 811, "ibug": 135} | _COMMON_TEST),
    "300-W: iBUG, Imperial College London (Sagonas et al.). No commercial use, trained models included.",
)
_CELEBA = Source(
    {
        "img_align_celeba.zip": "https://drive.usercontent.google.com/download"
        "?id=0B7EVK8r0v71pZjFTYXZWM3FlRnM&export=download&confirm=t"
    },
    r"\d{6}\.jpg",
    {"*.jpg": 202_599},
    "CelebA: MMLab, CUHK. Non-commercial research.",
    keep=10_000,
)

# The first variant of a set is the publisher's.
SOURCES: dict[str, dict[str, Source]] = {
    "imm": {
        "whole": Source(
            _at(
                "https://web.archive.org/web/20210305094647/http://www2.imm.dtu.dk/~aam/datasets/",
                "imm_face_db.tar.gz",
            ),
            r"\d\d-\d[mf]\.(jpg|asf)",
            {"*.jpg": 240, "*.asf": 240},
            "IMM: Stegmann, Ersbøll and Larsen, IEEE TMI 22(10), 2003. Education and research.",
            "2b850876c6b5ec791ccf5b3ebe2b1482da53066fc7e2a73535012ac0e5a35619",
        )
    },
    "w300": {
        "whole": _W300,
        "reduced": replace(
            _W300,
            files=dict.fromkeys(f"300w-reduced-{part}.zip" for part in ("afw", "helen", "lfpw")),
            counts={"*.pts": 3581, "*.jpg": 3581, "*.csv": 3},
            digest="331dafcacc0d100db80156a741d33554e015b3a96718107d55ca614a4cfef8af",
        ),
    },
    "fei": {
        "whole": Source(
            _at(
                "https://fei.edu.br/~cet/",
                "frontalimages_spatiallynormalized_part1.zip",
                "frontalimages_spatiallynormalized_part2.zip",
                "frontalshapes_manuallyannotated_46points.zip",
            ),
            r"\d+[ab]\.(jpg|pts)",
            {"*.jpg": 400, "*.pts": 400},
            "FEI: FEI, São Bernardo do Campo (Thomaz). Research only.",
            "89c840e47c33c12723086b06f9412261da31528a543c317e7e16865e6833d7a0",
        )
    },
    "helen": {
        "whole": Source(
            _at("http://www.ifp.illinois.edu/~vuongle2/helen/data/", "annotation.zip"),
            r"\d+\.txt",
            {"*.txt": 2330},
            "Helen: Le, Brandt, Lin, Bourdev and Huang, ECCV 2012. No licence stated.",
            "d61e4fa920d962c4f92739eac4c78c29a8fda1d0c905ba009c66c264d07b85b5",
        )
    },
    "celeba": {
        "whole": _CELEBA,
        "reduced": replace(
            _CELEBA,
            files={"celeba-sample.zip": None},
            counts={"*.jpg": 237},
            digest="17243c6405c6ff72f34fd651b9c84b4b784208b278ef189cc81e8617c975d7f7",
        ),
    },
    "orl": {
        "whole": Source(
            _at("https://www.cl.cam.ac.uk/Research/DTG/attarchive/pub/data/", "att_faces.zip"),
            r"s\d+/\d+\.pgm",
            {"*.pgm": 400},
            "ORL: Olivetti Research Laboratory.",
            "e20102bda4287db1754694eba89de691da298c6edd6091a42cd27615ab534feb",
        )
    },
    "names": {
        "whole": Source(
            _at("https://www2.census.gov/topics/genealogy/1990surnames/", "dist.female.first"),
            r"dist\.female\.first",
            {"*": 1},
            "First names: US Census 1990. Public domain.",
            "0bd462ba689b745b3739ff3a85fac22753d44b9b53b8b2febc2fc81ecf649285",
        )
    },
    "books": {
        "whole": Source(
            _at("https://www.gutenberg.org/cache/epub/feeds/", "pg_catalog.csv.gz"),
            r"pg_catalog\.csv",
            {"*": 1},
            "Book subjects: Project Gutenberg. CC0.",
            required_text={"pg_catalog.csv": "Text#"},
        )
    },
    "yunet": {
        "whole": Source(
            {yunet.FILE: yunet.ADDRESS},
            r"face_detection_yunet_2023mar\.onnx",
            {"*": 1},
            "YuNet: Wu, Peng and Yu. MIT.",
            "b89a60546083e88e8822bedf29065a7716cfe8021f8d8d9cefd6d70cd076664f",
        )
    },
}
