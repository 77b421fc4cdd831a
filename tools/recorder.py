"""Run in a lesson's kernel while it is stored, so that the website can replay its outputs.

Each game, and each slider's pictures, goes into its output's metadata as a `recording`. Jupyter,
Colab and GitHub ignore that, and `website/replays.js` plays it.
"""


def record_outputs(formatter):
    # Imported in here, so that a lesson cannot come to rely on a name that it did not make.
    import base64
    import io
    import json

    from IPython.display import display
    from PIL import Image

    from ttt.arena.audits import Audit
    from ttt.arena.review import Review
    from ttt.games.records import Game
    from ttt.playing import scenes
    from ttt.playing.session import GameSession
    from ttt.views.widgets import Steps

    def as_metadata(recording):
        return {"recording": json.dumps(recording, separators=(",", ":"))}  # one line of the file

    def slide(picture):
        file = io.BytesIO()
        Image.open(io.BytesIO(picture._repr_png_()[0])).quantize(64).save(
            file, "WEBP", lossless=True
        )
        return {
            "source": f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}",
            "width": picture._repr_png_()[1]["width"],
            "description": picture.description,
        }

    def show_steps(steps):
        pictures = [steps._picture(step) for step in range(steps.slider.max + 1)]
        recording = {"slides": [slide(each) for each in pictures], "shown": steps.slider.value}
        display(pictures[steps.slider.value], metadata=as_metadata(recording))

    def with_game(game, review=None):
        if game is None:
            return None
        recording = {
            "layout": scenes.layout(GameSession(game.start, None, None)),
            "frames": [scenes.frame(None, None, game.start), *scenes.frames(game)],
            "review": review and scenes.review(review),
        }
        return {}, as_metadata(recording)

    formatter.ipython_display_formatter.for_type(Steps, show_steps)
    bundles = formatter.mimebundle_formatter
    bundles.for_type(Game, with_game)
    bundles.for_type(Audit, lambda audit: with_game(audit.game))
    bundles.for_type(Review, lambda review: with_game(review.game, review))


record_outputs(get_ipython().display_formatter)  # noqa: F821
