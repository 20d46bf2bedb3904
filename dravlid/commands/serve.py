"""`dravlid serve`."""

import gc

from pydantic import Field

import dravlid
from dravlid.errors import needs_extra
from dravlid.settings import ModelSettings


class Settings(ModelSettings):
    """Serve a model over HTTP: POST /tag, and a page at / to try it."""

    host: str = Field("127.0.0.1", min_length=1, description="the address to listen on")
    port: int = Field(8000, ge=0, le=65535, description="the port to listen on; 0 picks a free one")


def run(settings: Settings) -> None:
    with needs_extra("serve"):
        import uvicorn

        from dravlid.serve.app import create_app

    app = create_app(dravlid.load(settings.model), settings)
    gc.freeze()  # a full collection would otherwise walk Numba's many objects while a request waits
    # No access log: it would record any post that a client put in the URL by mistake.
    uvicorn.run(app, host=settings.host, port=settings.port, access_log=False)
