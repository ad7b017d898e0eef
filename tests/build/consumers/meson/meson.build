project('app', 'c')

paramlog = dependency(get_option('logging') ? 'paramlog-on' : 'paramlog-off')
executable('app', 'app.c', dependencies: paramlog)
