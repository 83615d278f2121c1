# Every work that a document can cite, with BibTeX's fields. A detail that could not be confirmed
# is left out. "others" stands for the authors between the 19th and the last, as in APA style.
anderson2016:
  author: Anderson, S. F. and Maxwell, S. E.
  year: 2016
  title: "There's more than one way to conduct a replication study: Beyond statistical significance"
  journal: Psychological Methods
  volume: 21
  number: 1
  pages: 1–12
  doi: 10.1037/met0000051
anscombe1948:
  author: Anscombe, F. J.
  year: 1948
  title: The transformation of Poisson, binomial and negative-binomial data
  journal: Biometrika
  volume: 35
  number: 3–4
  pages: 246–254
  doi: 10.1093/biomet/35.3-4.246
berger1982:
  author: Berger, R. L.
  year: 1982
  title: Multiparameter hypothesis testing and acceptance sampling
  journal: Technometrics
  volume: 24
  number: 4
  pages: 295–300
  doi: 10.1080/00401706.1982.10487790
brandt2014:
  author: Brandt, M. J. and IJzerman, H. and Dijksterhuis, A. and Farach, F. J. and Geller, J. and
    Giner-Sorolla, R. and Grange, J. A. and Perugini, M. and Spies, J. R. and van 't Veer, A.
  year: 2014
  title: "The replication recipe: What makes for a convincing replication?"
  journal: Journal of Experimental Social Psychology
  volume: 50
  pages: 217–224
  doi: 10.1016/j.jesp.2013.10.005
camerer2018:
  author: Camerer, C. F. and Dreber, A. and Holzmeister, F. and Ho, T.-H. and Huber, J. and
    Johannesson, M. and Kirchler, M. and Nave, G. and Nosek, B. A. and Pfeiffer, T. and Altmejd, A.
    and Buttrick, N. and Chan, T. and Chen, Y. and Forsell, E. and Gampa, A. and Heikensten, E. and
    Hummer, L. and Imai, T. and others and Wu, H.
  year: 2018
  title: Evaluating the replicability of social science experiments in Nature and Science between
    2010 and 2015
  journal: Nature Human Behaviour
  volume: 2
  number: 9
  pages: 637–644
  doi: 10.1038/s41562-018-0399-z
cohen1988:
  author: Cohen, J.
  year: 1988
  title: Statistical power analysis for the behavioral sciences
  edition: 2nd
  publisher: Lawrence Erlbaum Associates
  doi: 10.4324/9780203771587
cronbach1951:
  author: Cronbach, L. J.
  year: 1951
  title: Coefficient alpha and the internal structure of tests
  journal: Psychometrika
  volume: 16
  number: 3
  pages: 297–334
  doi: 10.1007/BF02310555
harms2018:
  author: Harms, C.
  year: 2018
  title: A Bayes factor for replications of ANOVA results
  journal: The American Statistician
  doi: 10.1080/00031305.2018.1518787
held2022:
  author: Held, L. and Micheloud, C. and Pawel, S.
  year: 2022
  title: The assessment of replication success based on relative effect size
  journal: The Annals of Applied Statistics
  volume: 16
  number: 2
  pages: 706–720
  doi: 10.1214/21-AOAS1502
higgins2002:
  author: Higgins, J. P. T. and Thompson, S. G.
  year: 2002
  title: Quantifying heterogeneity in a meta-analysis
  journal: Statistics in Medicine
  volume: 21
  number: 11
  pages: 1539–1558
  doi: 10.1002/sim.1186
holm1979:
  author: Holm, S.
  year: 1979
  title: A simple sequentially rejective multiple test procedure
  journal: Scandinavian Journal of Statistics
  volume: 6
  number: 2
  pages: 65–70
jeffreys1961:
  author: Jeffreys, H.
  year: 1961
  title: Theory of probability
  edition: 3rd
  publisher: Oxford University Press
killeen2005:
  author: Killeen, P. R.
  year: 2005
  title: An alternative to null-hypothesis significance tests
  journal: Psychological Science
  volume: 16
  pages: 345–353
knapp2003:
  author: Knapp, G. and Hartung, J.
  year: 2003
  title: Improved tests for a random effects meta-regression with a single covariate
  journal: Statistics in Medicine
  volume: 22
  number: 17
  pages: 2693–2710
  doi: 10.1002/sim.1482
lebel2019:
  author: LeBel, E. P. and Vanpaemel, W. and Cheung, I. and Campbell, L.
  year: 2019
  title: A brief guide to evaluate replications
  journal: Meta-Psychology
  volume: 3
  doi: 10.15626/MP.2018.843
ly2018:
  author: Ly, A. and Etz, A. and Marsman, M. and Wagenmakers, E.-J.
  year: 2018
  title: Replication Bayes factors from evidence updating
  journal: Behavior Research Methods
  doi: 10.3758/s13428-018-1092-x
marsman2017:
  author: Marsman, M. and Schönbrodt, F. D. and Morey, R. D. and Yao, Y. and Gelman, A. and
    Wagenmakers, E.-J.
  year: 2017
  title: A Bayesian bird's eye view of ‘Replications of important results in social psychology’
  journal: Royal Society Open Science
  volume: 4
  number: 1
  pages: 160426
  doi: 10.1098/rsos.160426
mathur2020:
  author: Mathur, M. B. and VanderWeele, T. J.
  year: 2020
  title: New statistical metrics for multisite replication projects
  journal: "Journal of the Royal Statistical Society Series A: Statistics in Society"
  volume: 183
  number: 3
  pages: 1145–1166
  doi: 10.1111/rssa.12572
micheloud2022:
  author: Micheloud, C. and Held, L.
  year: 2022
  title: Power calculations for replication studies
  journal: Statistical Science
  volume: 37
  number: 3
  pages: 369–379
  doi: 10.1214/21-STS828
osc2015:
  author: Open Science Collaboration
  year: 2015
  title: Estimating the reproducibility of psychological science
  journal: Science
  volume: 349
  number: 6251
  pages: aac4716
  doi: 10.1126/science.aac4716
patil2016:
  author: Patil, P. and Peng, R. D. and Leek, J. T.
  year: 2016
  title: What should researchers expect when they replicate studies? A statistical view of
    replicability in psychological science
  journal: Perspectives on Psychological Science
  volume: 11
  number: 4
  pages: 539–544
  doi: 10.1177/1745691616646366
perugini2014:
  author: Perugini, M. and Gallucci, M. and Costantini, G.
  year: 2014
  title: Safeguard power as a protection against imprecise power estimates
  journal: Perspectives on Psychological Science
  volume: 9
  number: 3
  pages: 319–332
  doi: 10.1177/1745691614528519
simonsohn2015:
  author: Simonsohn, U.
  year: 2015
  title: "Small telescopes: Detectability and the evaluation of replication results"
  journal: Psychological Science
  volume: 26
  number: 5
  pages: 559–569
  doi: 10.1177/0956797614567341
trafimow2010:
  author: Trafimow, D. and MacDonald, J. A. and Rice, S. and Clason, D. L.
  year: 2010
  title: How often is p<sub>rep</sub> close to the true replication probability?
  journal: Psychological Methods
  volume: 15
  number: 3
  pages: 300–307
vanaert2018:
  author: van Aert, R. C. M. and van Assen, M. A. L. M.
  year: 2018
  title: "Examining reproducibility in psychology: A hybrid method for combining a statistically
    significant original study and a replication"
  journal: Behavior Research Methods
  volume: 50
  number: 4
  pages: 1515–1539
  doi: 10.3758/s13428-017-0967-6
verhagen2014:
  author: Verhagen, J. and Wagenmakers, E.-J.
  year: 2014
  title: Bayesian tests to quantify the result of a replication attempt
  journal: "Journal of Experimental Psychology: General"
  volume: 143
  number: 4
  pages: 1457–1475
  doi: 10.1037/a0036731
viechtbauer2005:
  author: Viechtbauer, W.
  year: 2005
  title: Bias and efficiency of meta-analytic variance estimators in the random-effects model
  journal: Journal of Educational and Behavioral Statistics
  volume: 30
  number: 3
  pages: 261–293
  doi: 10.3102/10769986030003261
zondervan2018:
  author: Zondervan-Zwijnenburg, M. A. J.
  year: 2018
  title: "ANOVAreplication: Test ANOVA replications by means of the prior predictive p-value"
  publisher: CRAN
zondervan2022:
  author: Zondervan-Zwijnenburg, M. A. J. and van de Schoot, A. G. J. and Hoijtink, H. J. A.
  year: 2022
  title: Testing ANOVA replications by means of the prior predictive p-value
  journal: Meta-Psychology
  volume: 6
  pages: MP.2019.1615
  doi: 10.15626/MP.2019.1615
