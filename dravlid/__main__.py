import sys

from dravlid.cli import main

sys.exit(main())
