"""An API process without a worker or models. It prints its sign-in link."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from capsight.api.app import create_app
from capsight.api.routes.entrance import sign_in_link
from capsight.api.server import Server, listen
from capsight.api.site import Site
from capsight.services.access import invite_owner
from capsight.services.home import Home
from capsight.services.short_calls.calls import Call

INDEX_WIDTH = 768
"""That of the default model for searching by description."""


class AnyVector:
    """In place of the text model, which runs in another process and costs the same at any size."""

    def ask(self, call: Call) -> list[float]:
        return [float(part) for part in np.random.default_rng().standard_normal(INDEX_WIDTH)]

    def hint(self, call: Call, asker: Hashable) -> None:
        pass


def main() -> None:
    home = Home()
    with listen(Site()) as listener:
        site = replace(Site(), port=listener.getsockname()[1])
        server = Server(create_app(home, site, models=AnyVector()), site)
        print(sign_in_link(site, invite_owner(home)), flush=True)
        server.run([listener])


if __name__ == "__main__":
    main()
