from nbref.cli.main import run

run()
