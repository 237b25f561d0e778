from seedset.cli import main

main()
