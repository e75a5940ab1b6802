from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import facespace as fs
from facespace.formats.video import DamagedVideo, Video, write_like, write_video

KINDS = {
    "a.mp4": ("libx264", "aac"),
    "a.mov": ("libx264", "pcm_s16le"),
    "a.mkv": ("libx264", "libopus"),
    "a.webm": ("libvpx", "libopus"),
    "a.avi": ("mpeg4", "pcm_s16le"),
    "mjpeg.avi": ("mjpeg", "pcm_s16le"),
    "a.wmv": ("wmv2", "wmav2"),
    "a.mpg": ("mpeg2video", "mp2"),
    "a.mts": ("libx264", "ac3"),
}
RATE = 48_000


def picture(index):
    """Noise, so that every frame takes up room, under a band whose grey tells the index."""
    image = np.random.default_rng(index).integers(0, 255, (48, 64, 3), np.uint8)
    image[:16] = 5 * index
    return image


def film(path, ticks=range(40), codecs=("libx264", None), images=None, prepare=None, sound=(0, 1.6), options=None):
    """Frames at these 25ths of a second. The sound is silence, but for a beep from 0.8 s to 1 s."""
    images = [picture(index) for index in range(len(ticks))] if images is None else images
    options = {"movflags": "+faststart"} if options is None else options
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codecs[0], 25, width=images[0].shape[1], height=images[0].shape[0])
        stream.pix_fmt, stream.gop_size = "yuvj420p" if codecs[0] == "mjpeg" else "yuv420p", 10
        track = codecs[1] and container.add_stream(codecs[1], RATE, layout="mono", bit_rate=64_000)
        if prepare:
            prepare(stream)
        for tick, image in zip(ticks, images, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "rgb24")
            frame.pts, frame.time_base = tick, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if track:
            times = np.arange(round(sound[0] * RATE), round(sound[1] * RATE)) / RATE
            wave = 0.5 * np.sin(2 * np.pi * 880 * times) * ((times >= 0.8) & (times < 1))
            frame = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "flt", "mono")
            frame.rate, frame.pts, frame.time_base = RATE, round(sound[0] * RATE), Fraction(1, RATE)
            container.mux(track.encode(frame) + track.encode())
    return path


def times(path):
    return np.array([frame.time for frame in Video(path).timed()])


def beep(path):
    """When the beep starts, counted from the first picture."""
    with av.open(str(path)) as container:
        start = next(container.decode(video=0)).time
    with av.open(str(path)) as container:
        for frame in container.decode(audio=0):
            loud = np.abs(frame.to_ndarray()[0] / (2**15 if "s16" in frame.format.name else 1)) > 0.2
            if loud.any():
                return frame.time + loud.argmax() / frame.rate - start
    return None


def until_damage(path):
    frames = []
    with pytest.raises(DamagedVideo, match=rf"{path.name}: the video is damaged or cut short"):
        frames.extend(Video(path).timed())
    return frames


@pytest.mark.parametrize("name", KINDS)
def test_a_copy_keeps_the_times_and_the_sound(tmp_path, name):
    ticks = [*range(20), *range(20, 50, 3)]  # an AVI stores the gaps as dropped frames
    if name == "a.mpg":  # which stamps only some of its frames, so they must be even
        ticks = range(30)
    source = film(tmp_path / name, ticks, KINDS[name], sound=(0, 3))
    found = times(source)
    assert 0 <= found[0] < 0.1 and found - found[0] == pytest.approx(np.array(ticks) / 25, abs=1e-3)
    write_like(tmp_path / "copy.mp4", Video(source).timed(), Video(source))
    assert times(tmp_path / "copy.mp4") == pytest.approx(found, abs=1e-3)
    assert beep(tmp_path / "copy.mp4") == pytest.approx(beep(source), abs=0.005)


def test_sound_that_starts_late_stays_in_step(tmp_path):
    source = film(tmp_path / "a.mkv", codecs=("libx264", "pcm_s16le"), sound=(0.5, 1.2))
    write_like(tmp_path / "copy.mp4", Video(source).timed(), Video(source))
    assert beep(tmp_path / "copy.mp4") == pytest.approx(0.8, abs=0.005)


def test_frames_that_an_edit_list_hides(tmp_path):
    source = film(tmp_path / "a.mov", range(-15, 25), ("libx264", "aac"), sound=(-0.6, 1))
    frames = list(Video(source).timed())
    assert (len(frames), frames[0].time, Video(source).frames) == (25, 0, 25)
    assert frames[0].image[:8].mean() == pytest.approx(5 * 15, abs=2)
    write_like(tmp_path / "copy.mp4", frames, Video(source))
    assert beep(tmp_path / "copy.mp4") == pytest.approx(0.8, abs=0.005)


def test_an_edit_list_that_ends_early(tmp_path):
    content = bytearray(film(tmp_path / "a.mp4").read_bytes())
    length = content.index(b"elst") + 12
    content[length : length + 4] = (int.from_bytes(content[length : length + 4]) // 4).to_bytes(4)
    (tmp_path / "a.mp4").write_bytes(content)
    assert len(times(tmp_path / "a.mp4")) == 10


def test_reordered_frames_in_an_avi(tmp_path):
    ticks = np.arange(40)
    still = [np.full((48, 64, 3), 5 * index, np.uint8) for index in range(40)]
    assert times(film(tmp_path / "a.avi", ticks, images=still)) == pytest.approx(ticks / 25)


def test_two_recordings_in_one_file_keep_one_clock(tmp_path):
    parts = [film(tmp_path / "part.mts", range(start, start + 20)).read_bytes() for start in (0, 0, 5000)]
    (tmp_path / "a.mts").write_bytes(b"".join(parts))
    assert times(tmp_path / "a.mts") == pytest.approx(np.arange(60) / 25)


def test_a_change_of_size_is_fitted_to_the_first(tmp_path):
    white = [[np.full((*size, 3), 255, np.uint8)] * 5 for size in ((48, 64), (96, 64))]
    parts = [film(tmp_path / "part.mts", range(5), images=images).read_bytes() for images in white]
    (tmp_path / "a.mts").write_bytes(b"".join(parts))
    last = list(Video(tmp_path / "a.mts"))[-1]
    assert last.shape == (48, 64, 3) and np.flatnonzero(last[24, :, 0] > 128).tolist() == list(range(16, 48))


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_turns_mirroring_and_pixel_shape(tmp_path, turns, mirrored):
    stored = np.zeros((32, 64, 3), np.uint8)
    stored[:16, :16] = 255

    def prepare(stream):
        stream.set_display_rotation(90 * turns, hflip=mirrored)
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    expected = np.rot90(stored.repeat(2, 1), turns)[:, :: -1 if mirrored else 1]
    (shown,) = Video(film(tmp_path / "a.mp4", [0], images=[stored], prepare=prepare))
    assert shown.shape == expected.shape and np.abs(shown - expected.astype(int)).mean() < 3


def test_the_files_own_colour_matrix_is_used(tmp_path):
    planes = np.repeat(np.uint8([63, 102, 240]), [32 * 32, 16 * 16, 16 * 16]).reshape(48, 32)  # BT.709's pure red
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("libx264", 25, {"colorspace": "bt709"}, width=32, height=32)
        container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")) + stream.encode())
    assert next(iter(Video(tmp_path / "a.mp4")))[16, 16] == pytest.approx([255, 0, 0], abs=3)


@pytest.mark.parametrize("name", [name for name in KINDS if name != "a.mpg"])
@pytest.mark.parametrize("share", [0.5, 0.8])
def test_a_video_that_is_cut_short_gives_its_frames_and_an_error(tmp_path, name, share):
    content = film(tmp_path / name, codecs=(KINDS[name][0], None)).read_bytes()
    (tmp_path / name).write_bytes(content[: int(share * len(content)) + 1])
    assert 40 * share - 12 < len(until_damage(tmp_path / name)) < 40


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.webm", "a.avi", "a.mts"])
def test_frames_after_a_hole_keep_their_times(tmp_path, name):
    content = bytearray(film(tmp_path / name, codecs=(KINDS[name][0], None)).read_bytes())
    start, length = len(content) // 3, len(content) // 8
    content[start : start + length] = bytes(length)
    (tmp_path / name).write_bytes(content)
    last = until_damage(tmp_path / name)[-1]
    assert last.time == pytest.approx(39 / 25) and last.image[:8].mean() == pytest.approx(5 * 39, abs=3)


@pytest.mark.parametrize("index", [0, 10, 38, 39])
def test_a_frame_that_a_player_repairs_is_kept(tmp_path, index):
    content = bytearray(film(tmp_path / "a.mp4", codecs=("mpeg4", None)).read_bytes())
    with av.open(str(tmp_path / "a.mp4")) as container:
        packet = list(container.demux())[index]
    middle = packet.pos + packet.size // 2
    content[middle : middle + 20] = bytes(20)
    (tmp_path / "a.mp4").write_bytes(content)
    assert [frame.time for frame in until_damage(tmp_path / "a.mp4")] == pytest.approx(np.arange(40) / 25)


@pytest.mark.parametrize(
    ("name", "options"), [("a.mkv", {"live": "1"}), ("a.mp4", {"movflags": "frag_keyframe+empty_moov"})]
)
def test_a_live_recording_is_whole(tmp_path, name, options):
    assert len(times(film(tmp_path / name, options=options))) == 40


def test_a_cut_made_without_re_encoding_is_no_damage(tmp_path):
    def open_groups(stream):
        stream.options = {"x264-params": "open-gop=1:b-adapt=0:scenecut=0"}

    whole = film(tmp_path / "a.mp4", prepare=open_groups)
    with av.open(str(whole)) as source, av.open(str(tmp_path / "b.mkv"), "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        for packet in list(source.demux())[5:-1]:
            packet.stream = stream
            output.mux(packet)
    assert times(tmp_path / "b.mkv") == pytest.approx(np.arange(30) / 25)


def test_files_that_hold_no_video(tmp_path):
    content = film(tmp_path / "a.mp4", options={}).read_bytes()  # the index is at the end
    for start, cause in ((b"", "the file is empty"), (b"text", "not a video"), (content[:9000], "cut short")):
        (tmp_path / "a.mp4").write_bytes(start)
        with pytest.raises(fs.InputError, match=rf"a\.mp4: .*{cause}"):
            list(Video(tmp_path / "a.mp4"))


@given(st.integers(1, 40), st.integers(1, 40), st.integers(1, 5), st.sampled_from([0.5, 12, 30000 / 1001, 240]))
def test_what_is_written_is_read(tmp_path_factory, width, height, count, fps):
    path = tmp_path_factory.getbasetemp() / "round.mp4"
    write_video(path, [np.full((height, width, 3), 50 * index, np.uint8) for index in range(count)], fps)
    frames = list(Video(path).timed())
    assert [frame.time for frame in frames] == pytest.approx(np.arange(count) / fps)
    assert [frame.image.mean() for frame in frames] == pytest.approx(50 * np.arange(count), abs=3)


def test_outputs_name_no_encoder_and_no_date(tmp_path):
    source = Video(film(tmp_path / "a.mov", codecs=KINDS["a.mov"]))
    write_like(tmp_path / "copy.mp4", source.timed(), source)
    for name in ("plain.mp4", "plain.gif"):
        write_video(tmp_path / name, source)
    for name in ("copy.mp4", "plain.mp4", "plain.gif"):
        assert not any(word in (tmp_path / name).read_bytes() for word in (b"Lavf", b"Lavc", b"x264"))
        with av.open(str(tmp_path / name)) as container:
            assert not {"creation_time", "encoder", "comment"} & set(container.metadata)


def test_a_gif_that_cannot_keep_its_rate_says_so(tmp_path):
    with pytest.warns(UserWarning, match=r"a\.gif: a GIF cannot keep 60 frames a second.* at 50"):
        write_video(tmp_path / "a.gif", map(picture, range(3)), 60)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.info["duration"] == 20
    with pytest.raises(fs.InputError, match="655 seconds"):
        write_video(tmp_path / "a.gif", map(picture, range(3)), 0.001)


def test_the_largest_side_of_an_mp4(tmp_path):
    write_video(tmp_path / "a.mp4", [np.zeros((16, 16_384, 3), np.uint8)])
    with pytest.raises(fs.InputError, match="20000x16 is over the limit of 16,384"):
        write_video(tmp_path / "b.mp4", [np.zeros((16, 20_000, 3), np.uint8)])
    assert [path.name for path in tmp_path.iterdir()] == ["a.mp4"]
