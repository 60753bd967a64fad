from studio.main import main

main()
