from vafscope.cli import main

main()
