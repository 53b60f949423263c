SELECT jobmeter.want_mail(?, ?)
