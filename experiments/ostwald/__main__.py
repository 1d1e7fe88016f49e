from ostwald.cli import main

main()
